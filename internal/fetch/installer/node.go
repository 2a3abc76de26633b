package installer

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// nodeInstall judges an install that names packages, or else one of the project.
func (c *call) nodeInstall(m locks.Tool, p project, line argv.Line, how stance, typed string) {
	named := line.Operands
	global := line.Has("-g --global") || line.Value("--location").Value == "global"
	switch {
	case global:
		for _, spec := range named {
			c.noteRelease(spec.Value)
		}
		c.nodePackages(typed+" -g", named)
	case slices.ContainsFunc(named, func(w model.Word) bool { return !w.Opaque() }) && (how != requires || !line.Has("--frozen-lockfile --immutable")):
		delete(c.proofs, p.lock)
		c.namedPackages(typed, named, func(names []string) string { return c.addedHelp(m, p, names) })
	case len(named) > 0 && how > obeys:
		c.installProject(m, p, unknownStance, typed)
	default:
		c.installProject(m, p, how, typed)
	}
}

func (c *call) onCI() bool { return c.Flag("CI") }

// noteRelease follows the install of a package manager, such as pnpm@10.
func (h *history) noteRelease(spec string) {
	switch name, version, _ := strings.Cut(spec, "@"); {
	case name == "yarn" && (version == "berry" || version == "stable"), name == "pnpm" && (version == "" || version == "latest"):
		h.releases[name] = math.MaxInt
	case name == "npm" || name == "pnpm" || name == "yarn":
		h.releases[name] = js.Major(version)
	}
}

// major returns the major version of the package manager that runs a project, or 0 if it is not known.
func (c *call) major(tool string, p project) int {
	return cmp.Or(js.DeclaredMajor(c.snapshot, path.Clean(p.dir), tool), c.releases[tool])
}

// nodeName returns the package of name@version. A path gives none.
func nodeName(spec string) string {
	if strings.HasPrefix(spec, ".") || strings.HasPrefix(spec, "/") || strings.HasPrefix(spec, "file:") || strings.HasSuffix(spec, ".tgz") {
		return ""
	}
	if at := strings.IndexByte(spec[min(1, len(spec)):], '@'); at >= 0 && !strings.Contains(spec, "://") {
		return spec[:at+1]
	}
	return spec
}

// nodePackages reports packages that are fetched for their commands.
func (c *call) nodePackages(typed string, specs []model.Word) {
	c.namedPackages(typed, specs, c.nodeHelp)
}

func (c *call) namedPackages(typed string, specs []model.Word, help func([]string) string) {
	installs := slices.ContainsFunc(strings.Fields(typed), (npmInstalls + " a").Has)
	for _, spec := range specs {
		c.added[nodeName(spec.Value)] = installs // npx then finds it
	}
	specs = slices.DeleteFunc(slices.Clone(specs), func(spec model.Word) bool { return spec.Value == "." })
	c.loose(model.NPM, typed, specs, nodeName, help).Isolated = true
}

func (c *call) nodeHelp(names []string) string {
	p := c.find(anyProject, "")
	declared := js.DeclaredTool(c.snapshot, path.Clean(p.dir)).Value
	tool := cmp.Or(declared, p.lock)
	switch only, lock := strings.Join(names, " "), c.holding(model.NPM, names); {
	case only == "npm" && nodeTool(tool) != "npm": // Corepack would put npm in the place of the project's own
		return "use a release of Node that comes with this npm, and drop this"
	case only == "npm":
		return "use a release of Node that comes with this npm, or run `corepack use npm` and use `corepack enable npm`"
	case only == "pnpm", only == "yarn":
		return "run `corepack use " + only + "`, which pins it by hash in package.json, and use `corepack enable`"
	case lock != nil:
		return lock.File.Path + " pins " + listed(names) + ": install from it, and " + runInstalled(lock.File.Path)
	}
	return "run `" + c.addCommand(tool, p, names) + "` and commit the lock; then install from that, and " + runInstalled(tool)
}

// addedHelp is for packages that a command adds to its project, which may import them.
func (c *call) addedHelp(m locks.Tool, p project, names []string) string {
	if provided := c.provides(c.lockAt(p.lock)); !slices.ContainsFunc(names, func(name string) bool { return !provided[name] }) {
		return p.lock + " pins " + listed(names) + ": use `" + m.Enforce + "` in place of this; " + testsOtherVersions
	}
	return "run `" + c.addCommand(m.Locks[0], p, names) + "`, commit the lock, and use `" + m.Enforce + "` in place of this"
}

// nodeTool returns the package manager that is named, or whose lock is.
func nodeTool(name string) string {
	for _, tool := range []string{"pnpm", "yarn", "bun"} {
		if strings.HasPrefix(path.Base(name), tool) {
			return tool
		}
	}
	return "npm"
}

// addCommand returns the command that adds packages for development to a project.
func (c *call) addCommand(tool string, p project, names []string) string {
	add := map[string]string{"npm": "npm install -D", "pnpm": "pnpm add -D", "yarn": "yarn add -D", "bun": "bun add -d"}[nodeTool(tool)]
	if nodeTool(tool) == "pnpm" && c.snapshot.Listed(path.Join(p.dir, pnpm.Tool.WorkspaceFile)) {
		add += " -w" // without which it refuses at the root of a workspace
	}
	return fromRoot(p.dir, add+" "+quoteAll(names))
}

// runInstalled says how a package manager runs a command without fetching it.
func runInstalled(tool string) string {
	run := map[string]string{"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn run", "bun": "bunx --no-install"}[nodeTool(tool)]
	return "run `" + run + "` with no version in place of this"
}
