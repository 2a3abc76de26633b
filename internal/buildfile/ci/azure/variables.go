package azure

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// variables has, by name in lower case, the values that each can have: several, if conditions choose.
type variables map[string][]value

// sourceDirs are the variables that name the checkout.
const sourceDirs argv.Set = "build.sourcesdirectory system.defaultworkingdirectory build.repository.localpath"

// maxBranches bounds the values of one variable that are tried in an image.
const maxBranches = 32

// define returns the variables with those of a mapping, or of a list of names and templates.
func (vars variables) define(block value) variables {
	if block.Node == nil || !block.in.Spend(block.Span(), len(vars)) {
		return vars
	}
	vars = maps.Clone(vars)
	vars.add(block)
	return vars
}

func (vars variables) add(block value) {
	for _, member := range block.members() {
		vars.set(member.key, member)
	}
	for _, item := range block.items() {
		if item.get("template").Node != nil {
			item.template(vars, func(root value) { vars.add(root.get("variables")) })
		}
		for _, each := range item.all("value") {
			vars.set(item.get("name").Value(), each)
		}
	}
}

func (vars variables) set(name string, v value) {
	name = strings.ToLower(name)
	if !v.conditional {
		delete(vars, name)
	}
	if len(vars[name]) == maxBranches {
		v.in.Doubt(v.Span(), "%s has more than the limit of %d values, so not all of them are checked", name, maxBranches)
		return
	}
	vars[name] = append(slices.Clip(vars[name]), v)
}

// env returns the variables as a script gets them.
func (vars variables) env() jobs.Env {
	env, spell := jobs.Env{"TF_BUILD": jobs.Literal("True")}, strings.NewReplacer(".", "_", " ", "_")
	for name := range strings.FieldsSeq(string(sourceDirs)) {
		env[strings.ToUpper(spell.Replace(name))] = jobs.Literal(model.Checkout)
	}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		word := jobs.Word((&expander{vars: vars}).variable(name), vars[name][0].Span())
		word.Varies = true // a run can be given others
		env[strings.ToUpper(spell.Replace(name))] = word
	}
	return env
}

// An expander replaces ${{ expressions }}, $[ expressions ] and $(macros).
type expander struct {
	vars variables
	// branch, counted from 1, picks one of several values of a variable. With 0 such a variable is not known.
	branch int
	// branches is the most values of any variable that was met.
	branches int
	// inScript says that $(name) may be a command.
	inScript bool
	// open has the variables that are being expanded.
	open []string
}

var mark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{\{(?:[^}$]|\}[^}]|\$[^{])*\}\}|\$\([\w.-]+\)|^\s*\$\[.*\]\s*$`)
})

func (e *expander) marks(in *scope) pipeline.Marks {
	return pipeline.Marks{Pattern: mark(), Value: func(text string) expand.Value {
		if name, isMacro := strings.CutPrefix(text, "$("); isMacro {
			name = strings.TrimSuffix(name, ")")
			// Azure leaves a macro that it does not know, and the shell then runs it.
			if e.inScript && e.vars[name] == nil && name == strings.ToLower(name) && !strings.ContainsAny(name, "._") {
				return expand.Value{Text: text}
			}
			return e.variable(name)
		}
		text = strings.TrimSpace(text)
		name, ok := expression(text)
		if !ok {
			name = strings.TrimSpace(text[len("$[") : len(text)-1])
		}
		return e.evaluate(in, name)
	}}
}

// evaluate knows names and quoted text, and no functions.
func (e *expander) evaluate(in *scope, name string) expand.Value {
	if variable, ok := strings.CutPrefix(indexed.Replace(name), "variables."); ok {
		return e.variable(variable)
	}
	if strings.HasPrefix(name, "'") && strings.HasSuffix(name, "'") && strings.Count(name, "'") == 2 {
		return expand.Value{Text: strings.Trim(name, "'")}
	}
	values := []value{in.lookup(name)}
	for next := values[0].otherwise; next != nil && in.Spend(next.Span(), 1); next = next.otherwise {
		values = append(values, *next)
	}
	return e.oneOf(name, values)
}

func (e *expander) variable(name string) expand.Value {
	key := strings.ToLower(name)
	switch {
	case sourceDirs.Has(key):
		return expand.Value{Text: model.Checkout}
	case slices.Contains(e.open, key):
		return expand.Missing(name)
	}
	e.open = append(e.open, key)
	defer func() { e.open = e.open[:len(e.open)-1] }()
	return e.oneOf(name, e.vars[key])
}

// oneOf expands the value that a name has in the current branch.
func (e *expander) oneOf(name string, values []value) expand.Value {
	result := expand.Missing(name)
	if e.branches = max(e.branches, len(values)); len(values) == 0 || len(values) > 1 && e.branch == 0 {
		return result
	}
	if v := values[max(min(e.branch, len(values)), 1)-1]; v.Node != nil && v.Kind() < tree.List {
		v.in.Enter(v.Span(), func() { result = e.text(v).SetAt(name, v.Span()) })
	}
	return result
}

func (e *expander) text(v value) expand.Value {
	if v.Node == nil {
		return expand.Value{}
	}
	return v.in.Expand(v.Text(), e.marks(v.in))
}

// word returns a scalar as a shell sees it.
func (vars variables) word(v value) model.Word {
	return jobs.Word((&expander{vars: vars}).text(v), v.Span())
}

// values returns what a scalar comes to under each value of its variables.
func (vars variables) values(v value) (all []expand.Value) {
	for e := (&expander{vars: vars, branch: 1, branches: 1}); e.branch <= e.branches; e.branch++ {
		all = append(all, e.text(v))
	}
	return all
}
