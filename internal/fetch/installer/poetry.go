package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var poetryProject = manager{model.PyPI, "pyproject.toml", []string{"poetry.lock"}, "poetry lock", "poetry install"}

func poetryCommand(c *call) {
	line := argv.Syntax{Valued: "-C --directory -P --project --with --without --only -E --extras"}.Parse(c.Args)
	switch verb := line.Shift(); {
	case (verb == "install" || verb == "sync") && !line.Has("--dry-run --only-root"):
		c.installProject(poetryProject, c.find(poetryProject, line.Value("-C --directory -P --project").Value), obeys, "poetry "+verb)
	case verb == "self" && line.Shift() == "add":
		c.isolated("poetry self add", line.Operands)
	}
}
