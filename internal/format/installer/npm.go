package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

var (
	npmProject  = manager{model.NPM, "package.json", []string{"package-lock.json", "npm-shrinkwrap.json"}, "npm install", "npm ci"}
	pnpmProject = manager{model.NPM, "package.json", []string{"pnpm-lock.yaml"}, "pnpm install", "pnpm install --frozen-lockfile"}
	yarnProject = manager{model.NPM, "package.json", []string{"yarn.lock"}, "yarn install", "yarn install --frozen-lockfile"}
	bunProject  = manager{model.NPM, "package.json", []string{"bun.lock", "bun.lockb"}, "bun install", "bun ci"}
	// anyProject serves commands such as npx, which use what any of them has installed.
	anyProject = manager{
		ecosystem: model.NPM, manifest: "package.json",
		locks: []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"},
	}
)

const npmValued argv.Set = "--prefix -C -w --workspace --registry --cache --loglevel --omit --include --only --tag --userconfig " +
	"--package -c --call --location --install-strategy --before --os --cpu --libc --fetch-retries --fetch-timeout --maxsockets --node-options"

func npmCommand(c *call) {
	if c.Name == "npx" {
		c.npx("npx", argv.Syntax{Valued: npmValued + " -p", Ordered: true}.Parse(c.Args))
		return
	}
	line := argv.Syntax{Valued: npmValued}.Parse(c.Args)
	switch verb, dir := line.Shift(), line.Value("--prefix -C").Value; {
	case verb == "exec" || verb == "x":
		c.npx("npm exec", line)
	case verb == "create":
		c.create("npm create", line)
	case argv.Set("ci clean-install cit install-ci-test").Has(verb):
		c.installProject(npmProject, c.find(npmProject, dir), requires, "npm ci")
	case argv.Set("install i add it install-test").Has(verb) && !line.Has("--package-lock-only --dry-run"):
		c.nodeInstall(npmProject, c.find(npmProject, dir), line, consults, "npm "+verb)
	}
}

func pnpmCommand(c *call) {
	syntax := argv.Syntax{Valued: "-C --dir -F --filter --registry --store-dir --reporter --loglevel --package --config --cpu --os", Ordered: true}
	line := syntax.Parse(c.Args)
	if c.Name == "pnpx" {
		c.dlx("pnpx", line)
		return
	}
	syntax.Ordered = line.First() == "dlx"
	verb, line := line.Then(syntax)
	if verb == "dlx" {
		c.dlx("pnpm dlx", line)
	} else if verb == "create" {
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

func (c *call) onCI() bool { return c.Flag("CI") }

func yarnCommand(c *call) {
	syntax := argv.Syntax{Ordered: true, Valued: "--cwd --registry --cache-folder --modules-folder --network-timeout --mutex " +
		"--network-concurrency --mode -p --package --prefix"}
	line := syntax.Parse(c.Args)
	syntax.Ordered = line.First() == "dlx"
	verb, line := line.Then(syntax)
	if verb == "global" || verb == "workspaces" {
		verb += " " + line.Shift()
	}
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

func bunCommand(c *call) {
	syntax := argv.Syntax{Valued: "--cwd -F --filter --registry --cache-dir --backend --omit --linker -p --package --cpu --os", Ordered: true}
	line := syntax.Parse(c.Args)
	if c.Name == "bunx" {
		c.npx("bunx", line)
		return
	}
	syntax.Ordered = line.First() == "x"
	verb, line := line.Then(syntax)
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

// nodeInstall judges an install that names packages, or else one of the project.
func (c *call) nodeInstall(m manager, p project, line argv.Line, how stance, typed string) {
	named := slices.DeleteFunc(slices.Clone(line.Operands), func(w model.Word) bool { return w.Value == "true" || w.Value == "false" })
	global := line.Has("-g --global") || line.Value("--location").Value == "global"
	switch {
	case global:
		c.nodePackages(typed+" -g", named)
	case slices.ContainsFunc(named, func(w model.Word) bool { return !w.Opaque() }) && how != requires:
		c.nodePackages(typed, named)
	case len(named) > 0 && how == consults:
		c.installProject(m, p, unclear, typed)
	default:
		c.installProject(m, p, how, typed)
	}
}
