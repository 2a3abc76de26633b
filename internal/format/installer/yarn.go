package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var yarnProject = manager{model.NPM, "package.json", []string{"yarn.lock"}, "yarn install", "yarn install --frozen-lockfile"}

func yarnCommand(c *call) {
	syntax := argv.Syntax{Ordered: true, Valued: "--cwd --registry --cache-folder --modules-folder --network-timeout --mutex " +
		"--network-concurrency --mode -p --package --prefix"}
	line := syntax.Parse(c.Args)
	syntax.Ordered = line.First() == "dlx"
	verb, line := line.Then(syntax)
	if verb == "global" || verb == "workspaces" {
		verb += " " + line.Shift()
	}
	c.lookIn(yarnSources, line)
	switch verb {
	case "dlx":
		c.dlx("yarn dlx", line)
	case "create":
		c.create("yarn create", line)
	case "global add":
		c.nodePackages("yarn global add", line.Operands)
	case "workspaces focus":
		line.Operands = nil
		fallthrough
	case "", "install", "add":
		if line.Value("--mode").Value != "update-lockfile" {
			yarnInstall(c, strings.TrimSpace("yarn "+verb), line)
		}
	}
}

func yarnInstall(c *call, typed string, line argv.Line) {
	m := yarnProject
	p, how := c.find(m, line.Value("--cwd").Value), consults
	lock := c.snapshot.File(p.lock)
	berry := lock != nil && strings.Contains(lock.Text(), "\n__metadata:")
	if berry {
		m.enforce = "yarn install --immutable"
	}
	const variable = "YARN_ENABLE_IMMUTABLE_INSTALLS"
	_, overridden := c.Env[variable]
	switch {
	case typed == "yarn workspaces focus":
	case line.Has("--immutable"):
		how = requires
	case line.Has("--frozen-lockfile"), !berry && c.configured(p, ".yarnrc", "frozen-lockfile"): // Yarn 1 does without a lock
		how = obeys
	case line.Has("--no-immutable"):
	case berry && (c.Flag(variable) || !overridden && (c.onCI() || c.configured(p, ".yarnrc.yml", "enableImmutableInstalls"))):
		how = obeys
	}
	c.nodeInstall(m, p, line, how, typed)
}
