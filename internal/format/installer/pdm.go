package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var pdmProject = manager{model.PyPI, "pyproject.toml", []string{"pdm.lock"}, "pdm lock", "pdm sync"}

func pdmCommand(c *call) {
	line := argv.Syntax{Valued: "-p --project -G --group --with --without -L --lockfile --venv -k --skip"}.Parse(c.Args)
	c.lookIn(pdmSources, line)
	verb, how := line.Shift(), consults
	switch {
	case verb != "sync" && verb != "install", line.Has("--dry-run"):
		return
	case line.Has("-L --lockfile"), line.Open():
		how = unclear
	case verb == "sync":
		how = requires
	case line.Has("--check --frozen-lockfile --no-lock"):
		how = obeys
	}
	c.installProject(pdmProject, c.find(pdmProject, line.Value("-p --project").Value), how, "pdm "+verb)
}
