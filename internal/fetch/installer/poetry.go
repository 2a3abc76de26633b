package installer

import (
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var poetrySyntax = argv.Syntax{Valued: "-C --directory -P --project --with --without --only -E --extras"}

func poetryCommand(c *call) {
	line := poetrySyntax.Parse(c.Args)
	switch verb := line.Shift(); {
	case (verb == "install" || verb == "sync") && !line.Has("--dry-run --only-root"):
		c.installProject(poetry.Tool, c.find(poetry.Tool, line.Value("-C --directory -P --project").Value), obeys, "poetry "+verb)
	case verb == "self" && line.Shift() == "add":
		c.isolated("poetry self add", line.Operands)
	}
}
