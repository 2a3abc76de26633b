package installer

import (
	"cmp"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/conda/pixi"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const pixiValued argv.Set = "-e --environment -m --manifest-path -w --workspace --with -s --spec --shell -c --channel -p --platform -f --feature " +
	"--skip --skip-with-deps --only --color --auth-file --concurrent-downloads --concurrent-solves --pinning-strategy --pypi-keyring-provider " +
	"--tls-root-certs --change-ps1 --path --expose --git --branch --tag --rev --subdir"

func pixiCommand(c *call) {
	syntax := argv.Syntax{Valued: pixiValued, Ordered: true}
	line := syntax.Parse(c.Args)
	syntax.Ordered = argv.Set("run r exec x").Has(line.First())
	verb, line := line.Then(syntax)
	c.lookIn(condaSources, line)
	switch verb {
	case "exec", "x":
		specs := line.Values("-s --spec")
		if len(specs) == 0 {
			specs = line.Operands[:min(1, len(line.Operands))]
		}
		pixiPackages(c, "pixi exec", slices.Concat(specs, line.Values("-w --with")))
	case "global", "g":
		if verb = line.Shift(); argv.Set("install i add a update upgrade").Has(verb) && len(line.Operands) > 0 {
			pixiPackages(c, "pixi global "+verb, slices.Concat(line.Operands, line.Values("--with")))
		} else if argv.Set("install i sync s update").Has(verb) {
			c.unknown(model.Conda, "pixi global "+verb, "no lock says what `pixi global "+verb+"` fetches").Isolated = true
		}
	case "install", "i", "reinstall", "run", "r", "shell", "s", "shell-hook":
		if !line.Has("--as-is --no-install -n --dry-run") && !c.Flag("PIXI_NO_INSTALL") {
			pixiInstall(c, "pixi "+verb, line)
		}
	}
}

func pixiPackages(c *call, typed string, specs []model.Word) {
	c.loose(model.Conda, typed, specs, condaName, advice("run `pixi add` for it by hand, commit pixi.lock, and use `pixi run --locked`")).Isolated = true
}

// pixiInstall judges the first command of a job that installs a workspace, which settles its lock for the rest.
func pixiInstall(c *call, typed string, line argv.Line) {
	m, dir := pixi.Tool, line.Value("-m --manifest-path").Value
	if path.Ext(dir) == ".toml" {
		dir = path.Dir(dir)
	}
	p, how := c.find(m, dir), lockedOrFrozen(c, line, "PIXI")
	if p.manifest == "" {
		m = m.For(python.ProjectName, m.Locks...)
		p = c.find(m, dir)
	}
	key := "pixi " + cmp.Or(p.lock, p.dir)
	if how > requires && c.settled(key, how) {
		return
	}
	if how != trusts { // which never compares the lock with the manifest
		c.synced[key] = c.Command
	}
	m.Enforce = typed + " --locked"
	c.installProject(m, p, how, typed)
}
