package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python/pdm"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var pdmSources = []source{{model.MainRegistry, "", "PDM_PYPI_URL", ""}}

var pdmSyntax = argv.Syntax{Valued: "-p --project -G --group --with --without -L --lockfile --venv -k --skip -C --config-setting --override -c --config"}

func pdmCommand(c *call) {
	line := pdmSyntax.Parse(c.Args)
	c.lookIn(pdmSources, line)
	verb, how := line.Shift(), consults
	p := c.find(pdm.Tool, line.Value("-p --project").Value)
	switch { // --frozen-lockfile only keeps it from saving what it resolves
	case verb == "lock" && line.Has("--check"):
		c.prove(pdm.Tool, p)
		return
	case verb != "sync" && verb != "install", line.Has("--dry-run"):
		return
	case line.Has("-L --lockfile"), line.Open():
		how = unknownStance
	case verb == "sync":
		how = trusts
	case line.Has("--check"):
		how = requires
	}
	c.installProject(pdm.Tool, p, how, "pdm "+verb)
}
