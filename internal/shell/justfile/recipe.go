package justfile

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// find returns the recipe that the first of some words name, its module, and the other words.
func (m *module) find(words []string) (*module, string, []string) {
	if len(words) == 0 {
		return m, m.defaultRecipe(), nil
	}
	name, rest := words[0], words[1:]
	if alias := m.aliases[name]; alias != nil {
		names := alias.path()
		name, rest = names[0], append(names[1:], rest...)
	}
	if outer, inner, nested := strings.Cut(name, "::"); nested {
		name, rest = outer, append([]string{inner}, rest...)
	}
	if inner := m.modules[name]; inner != nil {
		return inner.find(rest)
	}
	return m, name, rest
}

func (m *module) defaultRecipe() string {
	if len(m.recipeNames) == 0 {
		return ""
	}
	marked := slices.IndexFunc(m.recipeNames, func(name string) bool { return m.recipes[name][0].has("default") })
	return m.recipeNames[max(marked, 0)]
}

func (r *recipe) has(attribute string) bool {
	_, found := r.attributes[attribute]
	return found
}

// invoke follows the recipe that the first of some words name, and returns those that are not its arguments.
func (m *module) invoke(words []string) []string {
	m, name, rest := m.find(words)
	recipes := m.recipes[name]
	if len(recipes) == 0 {
		return rest
	}
	count := len(recipes[0].parameters)
	if count > len(rest) || count > 0 && recipes[0].parameters[count-1].variadic {
		count = len(rest)
	}
	m.cook(name, rest[:count])
	return rest[count:]
}

// cook follows a recipe with its dependencies, unless it has run with these arguments.
func (m *module) cook(name string, args []string) {
	key := m.path + " " + name
	call := key + " " + strings.Join(args, " ")
	if m.done[call] || !m.tasks.Spend(len(call)) {
		return
	}
	m.done[call] = true
	m.prepare()
	m.walker.Enter("recipe "+key, func() {
		for _, r := range m.recipes[name] {
			s, start := m.bind(r, args)
			s.depend(r.before)
			s.body(r, start, args)
			s.depend(r.after)
		}
	})
}

// bind gives a recipe its parameters, and returns how its lines are started.
func (m *module) bind(r *recipe, args []string) (scope, shell.Start) {
	s, start, exported := scope{m, map[string]string{}}, m.start, map[string]model.Word{}
	for i, p := range r.parameters {
		value := script.Placeholder(p.name)
		switch {
		case i < len(args) && p.variadic:
			value = strings.Join(args[i:], " ")
		case i < len(args):
			value = args[i]
		case p.value != nil:
			value = s.evaluate(p.value)
		case p.variadic && m.walker.Job.Kind != model.Standalone:
			value = ""
		}
		if s.parameters[p.name] = value; p.exported || m.isSet("export") {
			exported[p.name] = model.Word{Text: model.Text{Value: value}}
		}
	}
	for pair := range slices.Chunk(r.attributes["env"], 2) {
		exported[pair[0]] = model.Word{Text: model.Text{Value: pair[len(pair)-1]}}
	}
	if dirs := r.attributes["working-directory"]; len(dirs) > 0 {
		start.Dir = model.Join(start.Dir, dirs[0])
	} else if r.has("no-cd") || m.isSet("no-cd") {
		start.Dir = m.invocation.Dir
	}
	if r.has("windows") && !r.has("unix") && !r.has("linux") && !r.has("macos") {
		if m.isSet("windows-powershell") {
			start.Shell = "powershell"
		}
		start = through(start, m.settings["windows-shell"].literals(), start.Shell)
	}
	start.Conditional = start.Conditional || len(m.recipes[r.name]) > 1
	return s, m.tasks.Export(start, exported)
}

func (s scope) depend(dependencies []tokens) {
	for _, ts := range dependencies {
		words := ts.path()
		for len(ts) > 0 && !ts.is(")") {
			words = append(words, s.expression(&ts))
		}
		if !s.noDeps {
			s.invoke(words)
		}
	}
}

func (s scope) body(r *recipe, start shell.Start, args []string) {
	if len(r.lines) == 0 {
		return
	}
	first := r.lines[0][0].span
	source := func() *script.Source {
		source := (&script.Source{}).In(script.Plain)
		if len(r.parameters) > 0 && (s.isSet("positional-arguments") || r.has("positional-arguments")) {
			source.Insert("set -- "+s.positional(r, args)+"\n", first.File.Span(first.Start, first.Start))
		}
		return source
	}
	if isScript := strings.HasPrefix(first.Text(), "#!"); isScript || r.has("script") {
		whole := source()
		for _, l := range r.lines {
			s.expand(whole, l)
		}
		if start = through(start, s.settings["script-interpreter"].literals(), "sh", "-eu"); isScript {
			var shebang script.Source
			s.expand(&shebang, r.lines[0])
			start = through(start, script.Shebang(shebang.Text()), "sh")
		}
		s.follow(through(start, r.attributes["script"], append([]string{start.Shell}, start.Flags...)...), shell.Line{Source: whole})
		return
	}
	for lines := r.lines; len(lines) > 0; {
		next := shell.Line{Source: source().In(script.Line)}
		at := lines[0][0].span
		marks := at.Text()[:len(at.Text())-len(strings.TrimLeft(at.Text(), "@-"))]
		if strings.Contains(marks, "-") {
			next.Mask = &engine.Note{Span: at, Message: "the - in front tells just to ignore its failure"}
		}
		l := slices.Clone(lines[0])
		l[0].span.Start += len(marks)
		s.expand(next.Source, l)
		for lines = lines[1:]; len(lines) > 0 && strings.HasSuffix(next.Source.Text(), "\\\n") && !strings.HasPrefix(at.Text(), "#"); lines = lines[1:] {
			s.expand(next.Source, lines[0])
		}
		s.follow(start, next)
	}
}

// positional returns the arguments of a recipe as a shell's `set --` takes them.
func (s scope) positional(r *recipe, args []string) string {
	args = slices.Clip(args)
	for _, p := range r.parameters[min(len(args), len(r.parameters)):] {
		if value := s.parameters[p.name]; value != "" || !p.variadic {
			args = append(args, value)
		}
	}
	return shell.Quoted(args...)
}

// expand adds a line to a source, with the values of its interpolations.
func (s scope) expand(source *script.Source, l line) {
	for _, f := range l {
		if f.expression == nil {
			source.Copy(f.span)
		} else {
			source.Insert(s.evaluate(f.expression), f.span)
		}
	}
	end := l[len(l)-1].span
	source.Insert("\n", end.File.Span(end.End, end.End))
}
