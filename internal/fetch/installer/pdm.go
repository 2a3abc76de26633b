package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var pdmProject = manager{model.PyPI, "pyproject.toml", []string{"pdm.lock"}, "pdm lock", "pdm sync"}

func pdmCommand(c *call) {
	line := argv.Syntax{Valued: "-p --project -G --group --with --without -L --lockfile --venv -k --skip -C --config-setting --override -c --config"}.Parse(c.Args)
	c.lookIn(pdmSources, line)
	verb, how := line.Shift(), consults
	p := c.find(pdmProject, line.Value("-p --project").Value)
	switch { // --frozen-lockfile only keeps it from saving what it resolves
	case verb == "lock" && line.Has("--check"):
		c.prove(pdmProject, p)
		return
	case verb != "sync" && verb != "install", line.Has("--dry-run"):
		return
	case line.Has("-L --lockfile"), line.Open():
		how = unclear
	case verb == "sync":
		how = trusts
	case line.Has("--check"):
		how = requires
	}
	c.installProject(pdmProject, p, how, "pdm "+verb)
}
