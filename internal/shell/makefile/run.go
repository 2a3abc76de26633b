package makefile

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A Run is one call of make: its variables and rules, once the Makefiles have been read.
type Run struct {
	// Problem says why expansion was given up, if it was.
	Problem *engine.Problem
	// Spent is the number of bytes read and expanded so far.
	Spent int

	view *script.View
	// parser is [Parser], whose own code may not name it.
	parser    *engine.Parser[*File]
	call      Call
	variables map[string]*variable
	exported  []string
	exportAll bool
	rules     map[string][]*rule
	patterns  []*rule
	targets   []string
	firstGoal string
	borrowed  []*definitions
	included  map[*engine.File]bool
	made      map[string]bool

	// base, if there is one, is the [reading] that has the variables and rules which this run has not touched.
	base *Run
	// opened, globbed and asked are the files, the patterns and the variables of the environment, that reading has depended on.
	opened  []opening
	globbed []globbing
	asked   map[string]bool

	// captured has the commands of $(shell) that are yet to be followed, and everCaptured all of them.
	captured     []*script.Source
	everCaptured map[string]bool
	// template is the first define that the innermost $(eval) has expanded.
	template engine.Span

	at    engine.Span // the line being read
	depth int
}

// A Call is what make is started with.
type Call struct {
	// Dir is its working directory, and Open finds a file from there.
	Dir  string
	Open func(name string) *engine.File
	// Glob, unless nil, returns the names that match a pattern from there.
	Glob func(pattern string) []string
	Env  map[string]model.Word
	// Overrides are the NAME=VALUE arguments.
	Overrides []model.Word
	// IgnoresErrors is where it is given -i, if it is.
	IgnoresErrors engine.Span
}

type opening struct {
	name string
	file *engine.File
}

type variable struct {
	value string
	// simple says that the value has been expanded, fixed that the command line gave it, and
	// varies that it is a default or was set under a condition that could not be decided.
	simple, fixed, varies bool
	expanding             bool
	// body is where a define gives the value.
	body engine.Span
}

type rule struct {
	span          engine.Span
	target        string
	prerequisites []string
	recipe        *[]recipeLine // shared between the targets of one line
	assignments   []string      // of variables for this target only
	doubleColon   bool
}

type recipeLine struct {
	line
	conditional bool
}

// Start reads Makefiles, under the names by which make is given them.
func Start(view *script.View, call Call, names ...string) *Run {
	r := &Run{
		view: view, parser: Parser, call: call, rules: map[string][]*rule{}, included: map[*engine.File]bool{}, made: map[string]bool{},
		variables: map[string]*variable{"MAKE": {value: "make"}, "CURDIR": {value: call.Dir, simple: true}}, asked: map[string]bool{},
	}
	for _, override := range call.Overrides {
		name, value, _ := strings.Cut(override.Value, "=")
		r.variables[name] = &variable{value: value, simple: true, fixed: true, varies: override.Varies}
		r.exported = append(r.exported, name)
		if flagVariables.Has(name) && ignoresErrors(value) {
			r.call.IgnoresErrors = override.Span
		}
	}
	for name := range strings.FieldsSeq(string(flagVariables)) {
		if flags, _ := r.inherited(name); ignoresErrors(flags.Value) {
			r.call.IgnoresErrors = flags.Span
		}
	}
	for _, name := range names {
		r.include(name, false)
	}
	return r
}

// include reads a file. Of a library, it borrows what it can.
func (r *Run) include(name string, library bool) {
	file := r.call.Open(name)
	if r.opened = append(r.opened, opening{name, file}); r.included[file] {
		return
	}
	r.included[file] = true
	f, ok := r.parser.Get(r.view.Snapshot, file)
	if !ok {
		return
	}
	r.assign("MAKEFILE_LIST += "+name, false)
	var shared []*definitions
	if library {
		shared = f.shared()
	}
	var at place
	for i := 0; i < len(f.lines) && r.Problem == nil; i++ {
		r.at = f.lines[i].span
		if len(shared) > 0 && shared[0].start < i {
			shared = shared[1:]
		}
		if len(shared) > 0 && shared[0].start == i && !at.skipping() && !at.unknown() {
			r.borrow(shared[0])
			i, at.recipe = shared[0].end-1, nil
		} else if r.spend(len(f.lines[i].text) + 1) {
			r.read(f.lines[i], &at)
		}
	}
}

// A place is what is open at a line of a file.
type place struct {
	conditions
	recipe *[]recipeLine
}

func (r *Run) read(l line, at *place) {
	keyword, rest := directive(l.text)
	switch inRecipe := l.indented && at.recipe != nil; {
	case !inRecipe && at.follow(r, keyword, rest), at.skipping():
	case inRecipe:
		*at.recipe = append(*at.recipe, recipeLine{l, at.unknown()})
	case keyword == "define":
		name := strings.TrimRight(rest, " :?+=")
		if r.assign(name+" = "+l.body, at.unknown()); r.own(name) != nil {
			r.own(name).body = l.bodySpan
		}
		at.recipe = nil
	case keyword == "include" || keyword == "-include" || keyword == "sinclude":
		for _, name := range r.includedBy(rest) {
			r.include(name, r.base == nil) // borrowing takes a list of the variables
		}
		at.recipe = nil
	default:
		at.recipe = r.statement(l, at.unknown())
	}
}

// statement reads an assignment, an export or a rule. For a rule it returns where its recipe goes.
func (r *Run) statement(l line, varies bool) *[]recipeLine {
	switch i := outside(l.text, ":="); {
	case l.text == "export" || strings.HasPrefix(l.text, ".EXPORT_ALL_VARIABLES"):
		r.exportAll = true
	case i < 0:
		if names, ok := strings.CutPrefix(l.text, "export "); ok {
			r.exported = append(r.exported, strings.Fields(r.expand(names))...)
		} else if l.text[0] == '$' { // for what $(eval) and $(shell) do
			r.expand(l.text)
		}
	case strings.HasPrefix(strings.TrimLeft(l.text[i:], ":"), "="):
		r.assign(l.text, varies)
	default:
		return r.rule(l, strings.Fields(r.expand(l.text[:i])), l.text[i+1:])
	}
	return nil
}

func (r *Run) rule(l line, targets []string, rest string) *[]recipeLine {
	template := rule{span: l.span, recipe: &[]recipeLine{}}
	rest, template.doubleColon = strings.CutPrefix(rest, ":")
	switch i := outside(rest, "=;"); {
	case i >= 0 && rest[i] == '=':
		template.assignments, rest = []string{strings.TrimSpace(rest)}, ""
	case i >= 0:
		if l.text = rest[i+1:]; !l.evaluated {
			l.span.Start += outside(l.span.Text(), ";") + 1
		}
		*template.recipe, rest = []recipeLine{{line: l}}, rest[:i]
	}
	template.prerequisites = strings.Fields(r.expand(rest))
	for _, target := range targets {
		made := template
		made.target = target
		if strings.Contains(target, "%") {
			r.patterns = append(r.patterns, &made)
		}
		if r.rules[target] == nil {
			r.targets = append(r.targets, target)
		}
		if r.firstGoal == "" && !strings.Contains(target, "%") && (target[0] != '.' || strings.Contains(target, "/")) {
			r.firstGoal = target
		}
		r.rules[target] = append(r.rulesOf(target), &made)
	}
	return template.recipe
}

// assign carries out NAME OPERATOR VALUE.
func (r *Run) assign(text string, varies bool) {
	i := outside(text, "=")
	if i < 0 {
		return
	}
	left, value := text[:i], strings.TrimLeft(text[i+1:], " \t")
	head := strings.TrimRight(left, ":?+!")
	words := strings.Fields(r.expand(head))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	old := r.lookup(name)
	if _, inherited := r.inherited(name); inherited || slices.Contains(words, "export") {
		r.exported = append(r.exported, name)
	}
	if old != nil && old.fixed && !slices.Contains(words, "override") {
		return
	}
	next := &variable{value: value, varies: varies}
	switch operator := left[len(head):]; {
	case operator == "?" && old != nil:
		return
	case operator == "?":
		next.varies = true
	case operator == "!":
		r.capture(value)
		next.value, next.simple = unknown(name), true
	case operator == "+" && old != nil:
		if next.simple, next.varies = old.simple, varies || old.varies; old.simple {
			value = r.expand(value)
		}
		next.value = old.value + " " + value
		r.spend(len(next.value) / 64) // copying is cheap, but not free
	case strings.HasPrefix(operator, ":"):
		next.value, next.simple = r.expand(value), true
		next.varies = varies || !r.sure(value)
	}
	r.variables[name] = next
	if flagVariables.Has(name) && ignoresErrors(r.expand(value)) {
		r.call.IgnoresErrors = r.at
	}
}
