package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var bunProject = manager{model.NPM, "package.json", []string{"bun.lock", "bun.lockb"}, "bun install", "bun ci"}

const bunValued argv.Set = "--cwd -F --filter --registry --cache-dir --backend --omit --linker --package --cpu --os --libc --ca --cafile " +
	"--concurrent-scripts --network-concurrency --env-file --minimum-release-age --minimum-release-age-excludes"

func bunCommand(c *call) {
	// To bunx, -p names a package. To an install it is --production.
	runner := argv.Syntax{Valued: bunValued + " -p", Ordered: true}
	line := runner.Parse(c.Args)
	if c.Name == "bunx" {
		c.lookIn(bunSources, line)
		c.npx("bunx", line)
		return
	}
	syntax := argv.Syntax{Valued: bunValued}
	if line.First() == "x" {
		syntax = runner
	}
	verb, line := line.Then(syntax)
	c.lookIn(bunSources, line)
	if verb == "x" {
		c.npx("bun x", line)
	}
	if !argv.Set("install i add ci").Has(verb) || line.Has("--lockfile-only --dry-run") {
		return
	}
	p, how := c.find(bunProject, line.Value("--cwd").Value), consults
	settings := c.fileAt(c.workspaceRoot(p), "bunfig.toml") // that of a member is not read
	set := func(key string) bool { return toggleOf(bun.Setting(c.snapshot, settings, key)) == on }
	if verb == "ci" || line.Has("--frozen-lockfile -p --prod --production") || set("frozenLockfile") || set("production") {
		how = obeys
	}
	c.nodeInstall(bunProject, p, line, how, "bun "+verb)
}
