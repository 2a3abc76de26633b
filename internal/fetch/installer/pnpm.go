package installer

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var pnpmSources = []source{{model.MainRegistry, "--registry --config.registry", "pnpm_config_registry PNPM_CONFIG_REGISTRY npm_config_registry NPM_CONFIG_REGISTRY", "registry"}}

const pnpmValued argv.Set = "-C --dir -F --filter --filter-prod --registry --store-dir --state-dir --global-dir --reporter --loglevel " +
	"--package --cpu --os --libc --allow-build --changed-files-ignore-pattern --test-pattern --child-concurrency --network-concurrency " +
	"--workspace-concurrency --workspace-packages --env-file --fetch-timeout --fetch-retries --fetch-warn-timeout-ms --fetch-min-speed-ki-bps " +
	"--hoist-pattern --public-hoist-pattern --http-proxy --https-proxy --no-proxy --lockfile-dir --modules-dir --virtual-store-dir " +
	"--merge-git-branch-lockfiles-branch-pattern --node-linker --npmrc-auth-file --package-import-method --pnpr-server --save-catalog-name " +
	"--save-prefix --trust-policy --trust-policy-exclude --trust-policy-ignore-after --user-agent --location"

func pnpmCommand(c *call) {
	syntax := argv.Syntax{Valued: pnpmValued, Ordered: true, Booleans: true}
	line := syntax.Parse(c.Args)
	if c.Name == "pnpx" || c.Name == "pnx" {
		c.lookInNpmrc(pnpmSources, line)
		c.dlx(c.Name, line)
		return
	}
	syntax.Ordered = line.First() == "dlx"
	verb, line := line.Then(syntax)
	c.lookInNpmrc(pnpmSources, line)
	switch verb {
	case "dlx":
		c.dlx("pnpm dlx", line)
	case "create":
		c.create("pnpm create", line)
	case "self-update":
		if !c.purpose().maintains {
			c.managerRelease("pnpm self-update", "pnpm@"+cmp.Or(line.First(), "latest"))
		}
	case "exec", "run":
		pnpmRun(c, "pnpm "+verb, line)
	case "clean-install", "ic", "install-clean":
		verb = "ci"
	case "config", "c":
		c.configure(line, line.Value("--location").Value == "project")
	}
	if !argv.Set("install i add ci fetch install-test it").Has(verb) || line.Has("--lockfile-only --resolution-only --dry-run") {
		return
	}
	p := c.find(pnpm.Tool, line.Value("-C --dir").Value)
	c.synced["pnpm"] = c.Command
	switch fetched := "pnpm fetch " + p.lock; {
	case verb == "ci":
		c.installProject(pnpm.Tool, p, requires, "pnpm ci")
	case verb == "fetch":
		c.synced[fetched] = c.Command
		c.installProject(pnpm.Tool, p, trusts, "pnpm fetch")
	case c.follows(c.synced[fetched]) && line.Has("--offline") && len(line.Operands) == 0: // its store holds only what the lock lists
		c.installProject(pnpm.Tool, p, trusts, "pnpm "+verb)
	default:
		pnpmInstall(c, p, line, "pnpm "+verb)
	}
}

// pnpmRun judges the install with which pnpm 11 and later start a command, in an image that has no packages yet.
// On a CI runner that install is frozen.
func pnpmRun(c *call, typed string, line argv.Line) {
	if c.Job.Kind != model.ImageStage || c.synced["pnpm"] != nil || c.unknownWriter {
		return
	}
	p := c.find(pnpm.Tool, line.Value("-C --dir").Value)
	verifies := pnpmSettings{c, p, line, true}.get("verify-deps-before-run", "verifyDepsBeforeRun", "VERIFY_DEPS_BEFORE_RUN")
	if c.major("pnpm", p) >= 11 && verifies == unset && !c.untraced(model.Join(p.at, "node_modules")) {
		c.synced["pnpm"] = c.Command
		pnpmInstall(c, p, argv.Line{}, typed)
	}
}

// pnpmInstall allows for pnpm 11, which changed the places that settings are taken from.
func pnpmInstall(c *call, p project, line argv.Line, typed string) {
	old, recent := pnpmSettings{c, p, line, false}.stance(), pnpmSettings{c, p, line, true}.stance()
	switch major := c.major("pnpm", p); {
	case major >= 11:
		c.nodeInstall(pnpm.Tool, p, line, recent, typed)
	case major > 0, (old <= obeys) == (recent <= obeys), p.lock == "", len(line.Operands) > 0, pnpm.WrittenBy8(c.snapshot, c.snapshot.File(p.lock)):
		c.nodeInstall(pnpm.Tool, p, line, old, typed)
	default:
		install := c.unknown(model.NPM, typed, "pnpm 10 and 11 take frozen-lockfile from different places, and the repository names no version")
		install.Locks, install.Help = []string{p.lock}, "use `"+pnpm.Tool.Enforce+"`, or name the version in packageManager"
	}
}

// pnpmSettings are the settings of one install, as pnpm reads them since version 11 or before it.
type pnpmSettings struct {
	*call
	project
	line   argv.Line
	recent bool
}

func (s pnpmSettings) stance() stance {
	frozen := s.get("frozen-lockfile", "frozenLockfile", "FROZEN_LOCKFILE")
	prefer := s.get("prefer-frozen-lockfile", "preferFrozenLockfile", "PREFER_FROZEN_LOCKFILE")
	switch {
	case frozen == on:
		return requires
	case frozen != unset:
		return frozen.stance(requires)
	case prefer == off, s.line.Has("--fix-lockfile"), flag(s.line, "--lockfile") == off, s.recent && s.get("lockfile", "lockfile", "LOCKFILE") == off:
		return departs
	case s.onCI() && (s.recent || prefer == unset):
		return obeys
	}
	return consults
}

// get returns a setting, which is spelt in one way as an option, in YAML and as a variable.
func (s pnpmSettings) get(option, key, variable string) toggle {
	root, workspace := s.at, unset
	for dir := range above(s.at) {
		if s.fileAt(dir, pnpm.Settings.Name) != nil {
			root, workspace = dir, s.settingIn(dir, pnpm.Settings, key)
			break
		}
	}
	given := flag(s.line, argv.Set("--"+option+" --config."+option+" --config."+key))
	local, user := cmp.Or(s.configured(option, true), s.configured(key, true)), cmp.Or(s.configured(option, false), s.configured(key, false))
	if s.recent {
		return cmp.Or(given, s.variable("PNPM_CONFIG_"+variable), local, workspace, user)
	}
	return cmp.Or(given, local, workspace, s.variable("NPM_CONFIG_"+variable), s.settingIn(s.at, js.NpmSettings, option), s.settingIn(root, js.NpmSettings, option), user)
}
