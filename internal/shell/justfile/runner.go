package justfile

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Runner follows just into its recipes.
var Runner = &shell.Runner{
	Programs: "just",
	Defaults: defaults,
	Named:    named,
	Call:     func(w *shell.Walker, start shell.Start, c *model.Command) { command(w, start, "", c.Args) },
	Whole: func(w *shell.Walker, start shell.Start, name string) {
		begin(w, start, w.OpenTasks(start.Dir, name), model.Join(start.Dir, name), start.Dir, (*module).whole)
	},
	Interpreter: "just",
	Execute:     command,
}

// defaults are the files that just looks for. It takes them in any letter case.
const defaults argv.Set = "justfile Justfile .justfile JUSTFILE JustFile .Justfile"

func named(name string) bool {
	return strings.HasSuffix(name, ".just") || (strings.HasSuffix(name, "ile") || strings.HasSuffix(name, "ILE")) && defaults.Has(path.Base(name))
}

var syntax = argv.Syntax{
	Valued:  "-f --justfile -d --working-directory -E --dotenv-path --dotenv-filename --color --command-color --shell --shell-arg --tempdir --ceiling",
	Ordered: true,
}

// runsNothing has the options with which just runs no recipe.
const runsNothing argv.Set = "-n --dry-run -l --list -s --show --summary --dump --json --fmt --evaluate --variables --groups --usage " +
	"--init --completions --choose -c --command -e --edit -g --global-justfile -h --help -V --version"

// command follows one call of just. The name is that of its file, unless the arguments or a search are to give it.
func command(w *shell.Walker, start shell.Start, name string, args []model.Word) {
	args, overrides := withoutSet(args)
	line := syntax.Parse(args)
	if line.Has(runsNothing) {
		return
	}
	words := argv.Strings(line.Operands)
	for ; len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
		variable, value, _ := strings.Cut(words[0], "=")
		overrides[variable] = value
	}
	from := start.Dir
	if len(words) > 0 && strings.Contains(words[0], "/") { // as in `just web/build`
		dir, recipe := path.Split(words[0])
		if from, words[0] = model.Join(from, dir), recipe; recipe == "" {
			words = words[1:]
		}
	}
	if line.Has("-f --justfile") {
		name = line.Value("-f --justfile").Value
	}
	source, at := w.OpenTasks(start.Dir, name), model.Join(start.Dir, name)
	if name == "" {
		source, at = w.Nearest(from, defaults)
	}
	dir := path.Dir(at)
	if line.Has("-d --working-directory") {
		dir = model.Join(start.Dir, line.Value("-d --working-directory").Value)
	}
	begin(w, start, source, at, dir, func(m *module) {
		m.values, m.noDeps = overrides, line.Has("--no-deps")
		for words = m.invoke(words); len(words) > 0 && m.tasks.Spend(0); { // a faulty alias may give back its own name
			words = m.invoke(words)
		}
	})
}

// withoutSet takes out each `--set NAME VALUE`, the one option with two values.
func withoutSet(args []model.Word) ([]model.Word, map[string]string) {
	var others []model.Word
	values := map[string]string{}
	for {
		i := slices.IndexFunc(args, func(arg model.Word) bool { return arg.Value == "--set" })
		if i < 0 || i+2 >= len(args) {
			return append(others, args...), values
		}
		others, values[args[i+1].Value] = append(others, args[:i]...), args[i+2].Value
		args = args[i+3:]
	}
}

func begin(w *shell.Walker, start shell.Start, source *engine.File, at, dir string, follow func(*module)) {
	if source != nil {
		w.Tasks(func(tasks *shell.Tasks) {
			r := &run{walker: w, tasks: tasks, invocation: start, root: at, loaded: map[*engine.File]bool{source: true}, done: map[string]bool{}}
			follow(r.load(source, at, dir))
		})
	}
}

func (m *module) whole() {
	m.prepare()
	for _, name := range m.recipeNames {
		m.cook(name, nil)
	}
	for _, name := range m.moduleNames {
		m.modules[name].whole()
	}
}
