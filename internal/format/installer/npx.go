package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/argv"
)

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

func (c *call) nodePackages(typed string, specs []model.Word) {
	for _, spec := range specs {
		c.settings["npm "+nodeName(spec.Value)] = strings.Contains(typed, " i") || strings.Contains(typed, " add") // npx then finds it
	}
	specs = slices.DeleteFunc(slices.Clone(specs), func(spec model.Word) bool { return spec.Value == "." })
	c.loose(model.NPM, typed, specs, nodeName, c.nodeHelp).Isolated = true
}

func (c *call) nodeHelp(names []string) string {
	switch only, lock := strings.Join(names, " "), c.holding(model.NPM, names); {
	case only == "npm":
		return "use a release of Node that comes with this npm, or run `corepack use npm` and use `corepack enable npm`"
	case only == "pnpm", only == "yarn":
		return "run `corepack use " + only + "`, which pins it by hash in package.json, and use `corepack enable`"
	case lock != nil:
		return lock.File.Path + " pins " + listed(names) + ": install from it, and run `npx --no-install` with no version"
	}
	return "add it to devDependencies and install from the lock; `npx --no-install` then runs its commands"
}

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
		has := func(owner string) bool { return c.provides(lock)[owner] || lock == nil && c.mentions(p, owner) }
		switch bare := name == spec.Value; {
		case c.provides(lock)[spec.Value], bare && slices.ContainsFunc(commandOwners(name), has), c.settings["npm "+name]:
			c.report(model.Install{Ecosystem: model.NPM, Isolated: true})
		case bare && spec.Known() && (p.dir == "" && p.expected != model.Missing || p.dir != "" && !listsCommands(lock)):
			c.unknowable(model.NPM, name, "no lock says whether an installed package provides the command "+name).Isolated = true
		default:
			fetched = append(fetched, spec)
		}
	}
	c.nodePackages(typed, fetched)
}

// mentions reports whether the manifest of a project with no lock names a package. Its install is then what floats.
func (c *call) mentions(p project, name string) bool {
	file := c.snapshot.File(p.manifest)
	return file != nil && strings.Contains(file.Text(), `"`+name+`"`)
}

func listsCommands(lock *model.Lock) bool {
	return lock != nil && (slices.ContainsFunc(lock.Packages, func(p *model.Package) bool { return len(p.Binaries) > 0 }) ||
		path.Ext(lock.File.Path) == ".json" && strings.Contains(lock.File.Text(), `"packages"`))
}
