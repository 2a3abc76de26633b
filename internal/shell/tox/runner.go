package tox

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Runner follows tox into its environments.
var Runner = &shell.Runner{
	Programs: "tox uvx pipx",
	Defaults: defaults,
	Named: func(name string) bool {
		return (strings.HasSuffix(name, ".ini") || strings.HasSuffix(name, ".toml")) && defaults.Has(path.Base(name))
	},
	Call: command,
	Whole: func(w *shell.Walker, start shell.Start, name string) {
		if c, ok := parser.Get(w.Snapshot, w.OpenTasks(start.Dir, name)); ok {
			environment{config: c, walker: w, start: start, root: start.Dir, anyFactors: true}.each(append([]string{"py"}, c.environments...))
		}
	},
}

// defaults are the files that tox looks for, in order.
const defaults argv.Set = "tox.ini setup.cfg pyproject.toml tox.toml"

var syntax = argv.Syntax{Valued: "-e -c --conf --root --workdir -x --override --result-json --installpkg --discover --runner --colored -m -f --hashseed"}

func command(w *shell.Walker, start shell.Start, c *model.Command) {
	args, isTox := arguments(c)
	if !isTox {
		return
	}
	own, passed := shell.CutArguments(args)
	line := syntax.Parse(own)
	if line.Has("-l -a --listenvs --listenvs-all --showconfig --version -h --help") || argv.Set("list l config c depends de quickstart q exec e").Has(line.First()) {
		return
	}
	e := environment{walker: w, start: start, args: passed, noTest: line.Has("-n --notest")}
	if e.config, e.root = find(w, start.Dir, line.Value("-c --conf").Value); e.config == nil {
		return
	}
	chosen := argv.Strings(line.Values("-e"))
	if len(chosen) == 0 {
		chosen = []string{c.Env["TOXENV"].Value}
	}
	list := strings.Join(chosen, ",")
	switch {
	case list == "ALL", line.Has("-m -f"):
		e.start.Conditional = e.start.Conditional || list != "ALL"
		e.each(append(e.listed(), e.environments...))
	case strings.Contains(list, "$"): // most often the version of Python
		e.anyFactors = true
		e.each([]string{"py"})
	case list != "":
		e.each(alternatives(list))
	default:
		e.each(e.listed())
	}
}

// arguments returns those that tox is given, which uvx or `pipx run` may fetch and start.
func arguments(c *model.Command) (args []model.Word, isTox bool) {
	if c.Name == "tox" {
		return c.Args, true
	}
	launcher := argv.Syntax{Valued: argv.UVValued + " --spec", Ordered: true}
	line, verb := launcher.Parse(c.Args), "run"
	if c.Name == "pipx" {
		verb, line = line.Then(launcher)
	}
	program := line.Shift()
	return line.Operands, verb == "run" && (program == "tox" || strings.HasPrefix(program, "tox@") || strings.HasPrefix(program, "tox=="))
}

// find returns the configuration that a path names, or else the nearest, and its directory.
func find(w *shell.Walker, dir, given string) (*config, string) {
	file, at := w.Nearest(dir, defaults)
	if given != "" {
		file, at = w.Given(dir, given, defaults)
	}
	if file == nil {
		return nil, ""
	}
	dir = path.Dir(at)
	for _, name := range append([]string{path.Base(at)}, strings.Fields(string(defaults))...) { // the first may be only another tool's
		if c, ok := parser.Get(w.Snapshot, w.OpenTasks(dir, name)); ok {
			return c, dir
		}
	}
	return nil, ""
}

// listed returns the environments that tox runs when it is given none.
func (c *config) listed() []string {
	s := c.sections[core]["envlist"]
	if s == nil {
		return []string{"py"}
	}
	var names []string
	for _, l := range s.lines {
		names = append(names, alternatives(l.Value)...)
	}
	return names
}

// each follows a copy of the environment under each name.
func (e environment) each(names []string) {
	for _, name := range names {
		e.walker.Tasks(func(tasks *shell.Tasks) {
			own := e
			own.name, own.tasks = name, tasks
			if tasks.Spend(0) {
				e.walker.Enter("tox "+e.root+" "+name, own.follow)
			}
		})
	}
}
