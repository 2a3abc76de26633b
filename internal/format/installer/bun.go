package installer

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var bunProject = manager{model.NPM, "package.json", []string{"bun.lock", "bun.lockb"}, "bun install", "bun ci"}

func bunCommand(c *call) {
	syntax := argv.Syntax{Valued: "--cwd -F --filter --registry --cache-dir --backend --omit --linker -p --package --cpu --os", Ordered: true}
	line := syntax.Parse(c.Args)
	if c.Name == "bunx" {
		c.lookIn(bunSources, line)
		c.npx("bunx", line)
		return
	}
	syntax.Ordered = line.First() == "x"
	verb, line := line.Then(syntax)
	c.lookIn(bunSources, line)
	if verb == "x" {
		c.npx("bun x", line)
	}
	if !argv.Set("install i add ci").Has(verb) || line.Has("--lockfile-only --dry-run") {
		return
	}
	p, how := c.find(bunProject, line.Value("--cwd").Value), consults
	if verb == "ci" || line.Has("--frozen-lockfile --production") || c.configured(p, "bunfig.toml", "frozenLockfile") {
		how = obeys
	}
	c.nodeInstall(bunProject, p, line, how, "bun "+verb)
}
