package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var bunSources = []source{{model.MainRegistry, "--registry", "BUN_CONFIG_REGISTRY NPM_CONFIG_REGISTRY npm_config_registry", ""}}

var bunSwitches = []hashSwitch{
	{format: "bun", option: "--no-verify", variable: "BUN_CONFIG_NO_VERIFY", waives: func(value string) bool { return value != "0" }},
}

const bunValued argv.Set = "--cwd -F --filter --registry --cache-dir --backend --omit --linker --package --cpu --os --libc --ca --cafile " +
	"--concurrent-scripts --network-concurrency --env-file --minimum-release-age --minimum-release-age-excludes"

func bunCommand(c *call) {
	// To bunx, -p names a package. To an install it is --production.
	runner := argv.Syntax{Valued: bunValued + " -p", Ordered: true}
	line := runner.Parse(c.Args)
	if c.Name == "bunx" {
		c.lookInNpmrc(bunSources, line)
		c.npx("bunx", line)
		return
	}
	syntax := argv.Syntax{Valued: bunValued}
	if line.First() == "x" {
		syntax = runner
	}
	verb, line := line.Then(syntax)
	c.lookInNpmrc(bunSources, line)
	if verb == "x" {
		c.npx("bun x", line)
	}
	if verb == "create" || verb == "c" {
		c.create("bun create", line)
	}
	if !argv.Set("install i add a ci").Has(verb) || line.Has("--lockfile-only --dry-run") {
		return
	}
	p, how := c.find(bun.Tool, line.Value("--cwd").Value), consults
	root := c.workspaceRoot(p) // the settings of a member are not read
	set := func(key string) bool { return c.settingIn(root, bun.Settings, key) == on }
	if verb == "ci" || line.Has("--frozen-lockfile -p --prod --production") || set("frozenLockfile") || set("production") {
		how = obeys
	}
	c.nodeInstall(bun.Tool, p, line, how, "bun "+verb)
}
