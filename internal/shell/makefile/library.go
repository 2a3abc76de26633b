package makefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Many Makefiles may include one library. What means the same to all of them is read once, and looked up when it is used.

// minShared is the shortest run of lines that is worth sharing.
const minShared = 32

// A definitions is a run of assignments and rules that can be read without expanding anything.
type definitions struct {
	start, end int // among the file's lines
	// Run has their variables and rules, which nobody may change.
	*Run
	// assignments has the lines that assign each variable.
	assignments map[string][]string
	// acting are the targets that may come to something else for each Makefile that includes them.
	acting []string
}

// share finds the definitions of a file, in order.
func (f *File) share() []*definitions {
	var runs []*definitions
	for start, end := 0, 0; start < len(f.lines); start = end + 1 {
		if end = plainUntil(f.lines, start); end-start >= minShared {
			runs = append(runs, readDefinitions(f.lines, start, end))
		}
	}
	return runs
}

// plainUntil returns the end of the plain lines from start on.
func plainUntil(lines []line, start int) int {
	last, inRule := start, false // the last line that is no part of a recipe
	for i := start; i < len(lines); i++ {
		if lines[i].indented && inRule {
			continue
		}
		name, plain := plainLine(lines[i])
		switch {
		case plain:
			last, inRule = i, name == ""
		case inRule:
			return last // its recipe may go on behind a condition
		default:
			return i
		}
	}
	return len(lines)
}

// plainLine reports whether a line is an assignment or a rule that depends on nothing, and returns the variable that it assigns.
func plainLine(l line) (name string, plain bool) {
	const directives argv.Set = "ifeq ifneq ifdef ifndef else endif define include -include sinclude"
	keyword, _ := directive(l.text)
	i := outside(l.text, ":=")
	if l.indented || i <= 0 || directives.Has(keyword) || l.text[0] == '.' && !strings.HasPrefix(l.text, ".PHONY") {
		return "", false
	}
	if !strings.HasPrefix(strings.TrimLeft(l.text[i:], ":"), "=") {
		return "", !strings.ContainsAny(l.text, "$%=")
	}
	name = strings.TrimSpace(strings.TrimSuffix(l.text[:i], "?"))
	return name, name != "" && !strings.ContainsAny(name, "$ \t+!") && name != "SHELL" && !flagVariables.Has(name) &&
		(l.text[i] == '=' || !strings.Contains(l.text, "$"))
}

func readDefinitions(lines []line, start, end int) *definitions {
	d := &definitions{
		start: start, end: end, assignments: map[string][]string{},
		Run: &Run{variables: map[string]*variable{}, rules: map[string][]*rule{}},
	}
	var recipe *[]recipeLine
	for _, l := range lines[start:end] {
		if l.indented {
			*recipe = append(*recipe, recipeLine{line: l})
			continue
		}
		if name, _ := plainLine(l); name != "" {
			d.assignments[name] = append(d.assignments[name], l.text)
		}
		recipe = d.statement(l, false)
	}
	d.acting = slices.DeleteFunc(d.targets, func(target string) bool { return target == ".PHONY" || !slices.ContainsFunc(d.rules[target], acts) })
	return d
}

// acts reports whether a rule may do more than print, tidy up or compile.
func acts(r *rule) bool {
	const inert argv.Set = "echo printf true : sleep ls rm mkdir touch cc gcc g++ clang ar $(CC) $(CXX) $(AR) $(RM)"
	return len(r.prerequisites) > 0 || slices.ContainsFunc(*r.recipe, func(l recipeLine) bool {
		text := l.span.Text()
		program, _, _ := strings.Cut(text[len(marksOf(text)):], " ")
		return !inert.Has(program) || strings.ContainsAny(text, ";&|>`") || strings.Contains(text, "$$(")
	})
}

// borrow does what reading the definitions would do. Only what the run has a name of its own for takes any work.
func (r *Run) borrow(d *definitions) {
	r.spend(referenceCost*len(r.borrowed) + len(r.variables) + len(r.call.Env) + len(r.rules) + len(d.acting))
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(r.variables)), maps.Keys(r.call.Env)) {
		for _, text := range d.assignments[name] {
			r.assign(text, false)
		}
	}
	for target, rules := range r.rules {
		r.rules[target] = append(rules, d.rules[target]...)
	}
	r.borrowed, r.targets = append(r.borrowed, d), append(r.targets, d.acting...)
	if r.firstGoal == "" {
		r.firstGoal = d.firstGoal
	}
}

// lookup returns the variable of a name, or nil.
func (r *Run) lookup(name string) *variable {
	if v := r.own(name); v != nil {
		return v
	}
	if word, ok := r.inherited(name); ok && name != "SHELL" {
		return &variable{value: word.Value, simple: true, varies: word.Varies}
	}
	for _, d := range r.borrowed {
		if v := d.variables[name]; v != nil && (r.variables[name] == nil || !v.varies) { // ?= leaves an earlier value
			r.variables[name] = new(*v)
		}
	}
	return r.variables[name]
}

// rulesOf returns the rules that name a target.
func (r *Run) rulesOf(target string) []*rule {
	rules := r.rules[target]
	if rules == nil && r.base != nil {
		return slices.Clip(r.base.rulesOf(target))
	}
	if rules == nil {
		for _, d := range r.borrowed {
			rules = append(rules, d.rules[target]...)
		}
	}
	return rules
}

// variableNames returns the name of every variable that the Makefiles set.
func (r *Run) variableNames() []string {
	names := slices.Collect(maps.Keys(r.variables))
	if r.base != nil {
		names = slices.AppendSeq(names, maps.Keys(r.base.variables))
	}
	for _, d := range r.borrowed {
		names = slices.AppendSeq(names, maps.Keys(d.variables))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
