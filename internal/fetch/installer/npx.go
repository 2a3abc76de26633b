package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// create judges `npm create NAME` and its like, which run the package create-NAME.
func (c *call) create(typed string, line argv.Line) {
	if len(line.Operands) == 0 {
		return
	}
	spec := line.Operands[0]
	if scope, name, scoped := strings.Cut(spec.Value, "/"); scoped {
		spec.Value = scope + "/create-" + name
	} else if name := nodeName(spec.Value); strings.HasPrefix(name, "@") {
		spec.Value = name + "/create" + spec.Value[len(name):]
	} else {
		spec.Value = "create-" + spec.Value
	}
	c.npx(typed, argv.Line{Operands: []model.Word{spec}})
}

// requested returns the packages that npx and its like are asked for.
func requested(line argv.Line) []model.Word {
	if specs := line.Values("-p --package"); len(specs) > 0 {
		return specs
	}
	return line.Operands[:min(1, len(line.Operands))]
}

// dlx judges a command that always fetches the package that it runs.
func (c *call) dlx(typed string, line argv.Line) { c.nodePackages(typed, requested(line)) }

// commandOwners has the packages whose command goes by another name, for locks that do not list commands.
func commandOwners(command string) []string {
	if command == "tsc" {
		return []string{"typescript"}
	}
	return []string{command, "@" + command + "/cli", command + "-cli", "@" + command + "/test"}
}

// npx judges a command that fetches a package only if the project has not installed it.
func (c *call) npx(typed string, line argv.Line) {
	if line.Has("--no-install --no --offline") || line.Value("--yes").Value == "false" {
		return
	}
	p := c.find(anyProject, line.Value("--prefix").Value)
	lock := c.lockAt(p.lock)
	var fetched []model.Word
	for _, spec := range requested(line) {
		name := nodeName(spec.Value)
		has := func(owner string) bool { // with no lock, it is the install of the project that floats
			return c.provides(lock)[owner] || lock == nil && js.Offers(c.snapshot.File(p.manifest), owner)
		}
		switch bare := name == spec.Value; {
		case c.provides(lock)[spec.Value], c.locksRange(lock, spec), bare && slices.ContainsFunc(commandOwners(name), has), c.added[name]:
			c.report(model.Install{Ecosystem: model.NPM, Isolated: true})
		case bare && spec.Known() && (p.dir == "" && p.expected != model.Missing || p.dir != "" && !listsCommands(lock)):
			c.unknown(model.NPM, name, "no lock says whether an installed package provides the command "+name).Isolated = true
		default:
			fetched = append(fetched, spec)
		}
	}
	c.nodePackages(typed, fetched)
}

// locksRange reports whether npm is asked for a range that the lock meets, as it then runs what is installed.
func (c *call) locksRange(lock *model.Lock, spec model.Word) bool {
	name := nodeName(spec.Value)
	wanted, ranged := strings.CutPrefix(spec.Value, name+"@")
	if lock == nil || c.Name != "npx" && c.Name != "npm" || !ranged || !spec.Known() || strings.IndexAny(wanted, "^~<>0123456789") != 0 {
		return false
	}
	return slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool {
		return pkg.Name.Value == name && js.IsExact(pkg.Version.Value) && js.Satisfies(pkg.Version.Value, wanted)
	})
}

func listsCommands(lock *model.Lock) bool {
	return lock != nil && (slices.ContainsFunc(lock.Packages, func(p *model.Package) bool { return len(p.Binaries) > 0 }) ||
		npm.ListsCommands(lock.File))
}

// anyProject serves commands such as npx, which use what any package manager has installed.
var anyProject = npm.Tool.For(js.ManifestName, slices.Concat(npm.Tool.Locks, pnpm.Tool.Locks, yarn.Tool.Locks, bun.Tool.Locks)...)
