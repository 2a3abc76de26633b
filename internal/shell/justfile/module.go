package justfile

import (
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A run is one call of just.
type run struct {
	walker     *shell.Walker
	tasks      *shell.Tasks
	invocation shell.Start
	// root is the path of the justfile, as the job sees it.
	root   string
	noDeps bool
	depth  int
	// loaded has the files that have been read, and done the recipes that have run, with their arguments.
	loaded map[*engine.File]bool
	done   map[string]bool
}

// A module is a justfile together with those that it imports.
type module struct {
	*run
	path string
	// start is how its recipes are started, once prepare has been called.
	start    shell.Start
	prepared bool

	settings, aliases map[string]tokens
	variables         map[string]*definition
	values            map[string]string
	modules           map[string]*module
	// recipes has several of one name if they are for different systems.
	recipes map[string][]*recipe
	// The rest give the order of the files.
	variableNames, recipeNames, moduleNames []string
}

func (r *run) load(source *engine.File, at, dir string) *module {
	m := &module{
		run: r, path: at, start: r.invocation, settings: map[string]tokens{}, aliases: map[string]tokens{}, variables: map[string]*definition{},
		values: map[string]string{}, modules: map[string]*module{}, recipes: map[string][]*recipe{},
	}
	m.start.Dir = dir
	m.read(source, at, map[*engine.File]bool{})
	return m
}

// read adds a file to the module, and then those that it imports, which its own definitions override.
func (m *module) read(source *engine.File, at string, imported map[*engine.File]bool) {
	f, ok := parser.Get(m.walker.Snapshot, source)
	if !ok || imported[source] || !m.tasks.Spend(len(source.Text())) {
		return
	}
	imported[source] = true
	for _, d := range f.settings {
		m.settings[d.name] = d.value
	}
	for _, d := range f.aliases {
		m.aliases[d.name] = d.value
	}
	for _, d := range f.variables {
		if m.variables[d.name] == nil {
			m.variables[d.name], m.variableNames = &d, append(m.variableNames, d.name)
		}
	}
	for _, r := range f.recipes {
		if m.recipes[r.name] == nil {
			m.recipeNames = append(m.recipeNames, r.name)
		}
		m.recipes[r.name] = append(m.recipes[r.name], r)
	}
	dir := path.Dir(at)
	for _, name := range f.imports {
		m.read(m.walker.OpenTasks(dir, name), model.Join(dir, name), imported)
	}
	for _, d := range f.modules {
		m.mount(d, dir)
	}
}

func (m *module) mount(d definition, dir string) {
	const inDirectory = "mod.just " + defaults
	source, at := m.walker.FirstOf(dir, argv.Set(d.name+".just"))
	if given := d.value.literals(); len(given) > 0 {
		source, at = m.walker.Given(dir, given[0], inDirectory)
	} else if source == nil {
		source, at = m.walker.FirstOf(path.Join(dir, d.name), inDirectory)
	}
	if source != nil && !m.loaded[source] {
		m.loaded[source] = true
		m.modules[d.name], m.moduleNames = m.load(source, at, path.Dir(at)), append(m.moduleNames, d.name)
	}
}

// isSet reports whether a setting that is true or false is on.
func (m *module) isSet(name string) bool {
	value, found := m.settings[name]
	return found && !value.is("false")
}

// prepare applies the settings and evaluates every variable, as just does before it runs a recipe.
func (m *module) prepare() {
	if m.prepared {
		return
	}
	m.prepared = true
	if dir := m.settings["working-directory"]; dir != nil {
		m.start.Dir = model.Join(m.start.Dir, scope{module: m}.evaluate(dir))
	}
	m.start = through(m.start, m.settings["shell"].literals(), "sh")
	exported := map[string]model.Word{}
	for _, name := range m.variableNames {
		d := m.variables[name]
		if value := (scope{module: m}).variable(name); d.exported || m.isSet("export") {
			exported[name] = model.Word{Text: model.Text{Value: value, Span: d.value.at(0).Span}}
		}
	}
	m.start = m.tasks.Export(m.start, exported)
}

// through returns a start with the shell and options that some words name or, if there are none, that others do.
func through(start shell.Start, words []string, otherwise ...string) shell.Start {
	if len(words) == 0 {
		words = otherwise
	}
	start.Shell, start.Flags = path.Base(words[0]), words[1:]
	if start.Shell == "env" && len(words) > 1 {
		return through(start, words[1:])
	}
	return start
}

// capture follows the command between backticks.
func (m *module) capture(command model.Text) {
	m.follow(m.start, shell.Line{Source: script.Of(command), Conditional: true})
}

// otherShells are those whose lines may run the same programs as sh does.
const otherShells argv.Set = "pwsh pwsh.exe powershell powershell.exe cmd cmd.exe nu fish elvish xonsh"

// follow follows a line for a shell. One in a language such as Python is a program, like any that a recipe starts.
func (r *run) follow(start shell.Start, line shell.Line) {
	switch text := line.Source.Text(); {
	case script.IsShell(start.Shell), !known(start.Shell):
		r.tasks.Run(start, line)
	case otherShells.Has(start.Shell):
		r.walker.Job.Unread = append(r.walker.Job.Unread, model.Text{Value: text, Span: line.Source.Span(0, len(text))})
	}
}
