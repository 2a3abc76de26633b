package installer

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var yarnSources = []source{{model.MainRegistry, "--registry", "YARN_NPM_REGISTRY_SERVER YARN_REGISTRY npm_config_registry NPM_CONFIG_REGISTRY", "npmRegistryServer registry"}}

var yarnSwitches = []hashSwitch{
	{format: "yarn", option: "--update-checksums"},
	{format: "yarn-berry", variable: "YARN_CHECKSUM_BEHAVIOR", waives: yarn.AcceptsAnyArchive},
}

const yarnValued argv.Set = "--cwd --registry --cache-folder --modules-folder --network-timeout --mutex --network-concurrency --mode " +
	"-p --package --prefix --global-folder --link-folder --preferred-cache-folder --proxy --https-proxy --otp --use-yarnrc"

func yarnCommand(c *call) {
	syntax := argv.Syntax{Valued: yarnValued, Ordered: true, Booleans: true}
	line := syntax.Parse(c.Args)
	syntax.Ordered = line.First() == "dlx"
	verb, line := line.Then(syntax)
	if verb == "workspace" && len(line.Operands) > 1 && line.Operands[1].Value == "add" {
		line.Shift()
		verb = line.Shift()
	}
	if verb == "global" || verb == "workspaces" || verb == "set" {
		verb += " " + line.Shift()
	}
	c.lookInNpmrc(yarnSources, line)
	switch verb {
	case "dlx":
		c.dlx("yarn dlx", line)
	case "create":
		c.create("yarn create", line)
	case "config":
		c.configure(line, !line.Has("-H --home"))
	case "set version":
		c.noteRelease("yarn@" + line.First())
		if line.First() != "self" && !c.purpose().maintains {
			c.managerRelease("yarn set version", "yarn@"+line.First())
		}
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
	m, how := yarn.Tool, consults
	p := c.find(m, line.Value("--cwd").Value)
	switch {
	case typed == "yarn workspaces focus": // it heeds no setting
		m.Enforce = "yarn install --immutable && " + typed
	case isBerry(c, p, line):
		m.Enforce, how = "yarn install --immutable", berryStance(c, p, line)
	default:
		how = classicStance(c, p, line)
	}
	c.nodeInstall(m, p, line, how, typed)
}

// isBerry reports whether the project is run by Yarn 2 or later.
func isBerry(c *call, p project, line argv.Line) bool {
	major := js.DeclaredMajor(c.snapshot, path.Clean(p.dir), "yarn")
	switch lock := c.lockAt(p.lock); {
	case major > 0:
		return major > 1
	case c.releases["yarn"] > 1, lock == nil && c.nearest(p.at, yarn.Settings, "yarnPath") != unset:
		return true
	case lock != nil:
		return lock.Format == "yarn-berry"
	}
	return line.Has("--immutable")
}

func berryStance(c *call, p project, line argv.Line) stance {
	const key = "enableImmutableInstalls"
	immutable := cmp.Or(flag(line, "--immutable"), flag(line, "--frozen-lockfile"), c.variable("YARN_ENABLE_IMMUTABLE_INSTALLS"),
		c.configured(key, true), c.nearest(p.at, yarn.Settings, key), c.configured(key, false))
	if immutable == unset && c.onCI() {
		return requires
	}
	return immutable.stance(requires)
}

// classicStance is that of Yarn 1, which passes over --immutable, and does without a lock even when frozen.
func classicStance(c *call, p project, line argv.Line) stance {
	frozen := flag(line, "--frozen-lockfile")
	if !line.Has("--no-default-rc") {
		frozen = cmp.Or(frozen, c.nearest(p.at, yarn.InstallOptions, "frozen-lockfile"))
	}
	if line.Has("--no-lockfile") || frozen == on && line.Has("--force") {
		return departs
	}
	return frozen.stance(obeys)
}
