package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var pnpmProject = manager{model.NPM, "package.json", []string{"pnpm-lock.yaml"}, "pnpm install", "pnpm install --frozen-lockfile"}

func pnpmCommand(c *call) {
	syntax := argv.Syntax{Valued: "-C --dir -F --filter --registry --store-dir --reporter --loglevel --package --config --cpu --os", Ordered: true}
	line := syntax.Parse(c.Args)
	if c.Name == "pnpx" {
		c.lookIn(pnpmSources, line)
		c.dlx("pnpx", line)
		return
	}
	syntax.Ordered = line.First() == "dlx"
	verb, line := line.Then(syntax)
	c.lookIn(pnpmSources, line)
	switch verb {
	case "dlx":
		c.dlx("pnpm dlx", line)
	case "create":
		c.create("pnpm create", line)
	}
	if !argv.Set("install i add ci fetch").Has(verb) || line.Has("--lockfile-only --resolution-only") {
		return
	}
	p, how := c.find(pnpmProject, line.Value("-C --dir").Value), consults
	switch {
	case verb == "ci" || verb == "fetch" || line.Has("--frozen-lockfile"):
		how = requires
	case line.Has("--no-frozen-lockfile --fix-lockfile") || line.Values("--frozen-lockfile") != nil:
	case c.onCI(), line.Has("--offline"), c.Flag("npm_config_frozen_lockfile"), c.Flag("NPM_CONFIG_FROZEN_LOCKFILE"),
		c.configured(p, ".npmrc", "frozen-lockfile"), c.configured(p, "pnpm-workspace.yaml", "frozenLockfile"):
		how = obeys
	}
	c.nodeInstall(pnpmProject, p, line, how, "pnpm "+verb)
}
