package installer

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/nuget"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var dotnetSyntax = argv.Syntax{
	Words: true, Booleans: true,
	Valued: "-c --configuration -f --framework -r --runtime -o --output -a --arch --os -s --source -v --verbosity -l --logger -p --property " +
		"-e --environment --configfile --packages --lock-file-path --version --version-suffix --filter --collect --results-directory --settings " +
		"--project --solution --artifacts-path --launch-profile -Source -ConfigFile -PackagesDirectory -Verbosity",
}

// dotnetRestores has the verbs that restore a project unless they are told not to.
const dotnetRestores argv.Set = "restore build test publish pack run"

// dotnetLine returns a command's own arguments, and how it was typed if it restores.
func dotnetLine(c *model.Command) (line argv.Line, typed string) {
	args := ownArgs(c)
	line, typed = dotnetSyntax.Parse(args), c.Name
	if c.Name != "msbuild" {
		typed += " " + line.Shift()
	}
	verb := lastField(typed)
	restores := dotnetRestores.Has(verb) && !line.Has("--no-restore --no-build") && (c.Name == "dotnet" || verb == "restore")
	if verb == "msbuild" {
		restores = slices.ContainsFunc(args, func(arg model.Word) bool {
			name, value, _ := strings.Cut(strings.ToLower(strings.TrimLeft(arg.Value, "-/")), ":")
			return (name == "restore" || name == "r") && value != "false" || (name == "t" || name == "target") && strings.Contains(value, "restore")
		})
	}
	if !restores {
		return line, ""
	}
	return line, typed
}

func restoresPackages(c *model.Command) bool {
	_, typed := dotnetLine(c)
	return typed != ""
}

func dotnetCommand(c *call) {
	line, typed := dotnetLine(c.Command)
	if operands := argv.Strings(line.Operands); c.Is("dotnet add") && slices.Contains(operands, "package") && !line.Has("-v --version") {
		specs := slices.DeleteFunc(line.Operands[slices.Index(operands, "package")+1:], func(w model.Word) bool { return strings.Contains(w.Value, "@") })
		c.loose(model.NuGet, "dotnet add package", specs, withoutVersion, advice("commit the reference to the project, with its version"))
	}
	if typed == "" {
		return
	}
	c.lookIn([]source{{role: model.BoundRegistry, options: "-s --source -Source"}}, line)
	told := cmp.Or(flag(line, "--locked-mode -LockedMode"), c.msbuildProperty("RestoreLockedMode"))
	if cmp.Or(flag(line, "--force-evaluate -ForceEvaluate"), c.msbuildProperty("RestoreForceEvaluate")) == on {
		if told = off; c.purpose().maintains {
			return
		}
	}
	at, target := c.dotnetTarget(line)
	if target == nil {
		if slices.ContainsFunc(c.locks, func(l *model.Lock) bool { return l.Ecosystem == model.NuGet && !l.Hashless }) {
			c.installProject(nuget.Tool, project{expected: model.Elsewhere}, told.stance(obeys), typed)
		}
		return
	}
	all := nuget.Restores(c.snapshot, target)
	locked := slices.ContainsFunc(all, func(r nuget.Restored) bool { return c.snapshot.Listed(r.Lock) })
	from := len(c.installs)
	for _, r := range all {
		p := project{dir: path.Dir(r.Project), manifest: r.Project, expected: model.Missing}
		below, _ := filepath.Rel(target.Dir(), path.Dir(r.Lock)) // both are relative to the root
		p.at = path.Join(at, filepath.ToSlash(below))
		tool := nuget.Tool.For(path.Base(r.Project), path.Base(r.Lock))
		if typed != "dotnet restore" {
			tool.Enforce += "` before it, or `-p:RestoreLockedMode=true"
		}
		how := cmp.Or(told, toggleOf(r.LockedMode), c.variable("RestoreLockedMode"))
		if how == unset && line.Open() {
			how = unknownValue
		}
		// A lock is optional, so one is missed only where it is asked for. Locked mode passes without one.
		if c.snapshot.Listed(r.Lock) {
			p.lock = r.Lock
		} else if !r.Needs || !r.Adopted && (told != on || locked) {
			continue
		}
		c.installProject(tool, p, how.stance(obeys), typed)
	}
	shareObstacle(c.installs[from:])
}

// shareObstacle takes the repair from the projects of one command unless it suits them all, since one option serves them all.
func shareObstacle(projects []*model.Install) {
	i := slices.IndexFunc(projects, func(p *model.Install) bool { return p.Verdict == model.Unenforced && p.Suggestion == nil })
	for _, p := range projects {
		if i >= 0 && p.Suggestion != nil {
			p.Suggestion, p.Help = nil, projects[i].Help
		}
	}
}

// msbuildProperty returns what options such as -p:NAME=VALUE;OTHER=VALUE say of a property.
func (c *call) msbuildProperty(name string) (said toggle) {
	for _, arg := range c.Args {
		for setting := range strings.FieldsFuncSeq(arg.Value, func(r rune) bool { return strings.ContainsRune(":;,", r) }) {
			if key, value, _ := strings.Cut(setting, "="); strings.EqualFold(key, name) {
				said = toggleOf(value)
			}
		}
	}
	return said
}

// dotnetTarget returns the project or solution that a command works on, or nil, and its directory as the command sees it.
func (c *call) dotnetTarget(line argv.Line) (at string, target *engine.File) {
	named := line.Value("--project --solution").Value
	for _, operand := range line.Operands {
		option := strings.HasPrefix(operand.Value, "/") && strings.Contains(operand.Value, ":") || strings.EqualFold(operand.Value, "/restore") || len(operand.Value) == 2 && operand.Value[0] == '/'
		if named == "" && !option && !c.Is("dotnet run") {
			named = operand.Value
		}
	}
	at = c.Abs(strings.ReplaceAll(named, `\`, "/"))
	if nuget.IsProject(at) || nuget.IsSolution(at) {
		return path.Dir(at), c.snapshot.File(c.match(path.Dir(at), path.Base(at)))
	}
	for _, pattern := range []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj"} {
		if found := c.match(at, pattern); found != "" {
			return at, c.snapshot.File(found)
		}
	}
	return at, nil
}
