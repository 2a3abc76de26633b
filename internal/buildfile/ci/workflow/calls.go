package workflow

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// maxCalls bounds the calls of one workflow or action whose inputs are followed.
const maxCalls = 256

// A call is a use of a local workflow or action, in one run of the caller's matrix, or a person's choice for an input.
type call struct {
	scope Scope
	run   combination
	with  expand.Definitions
}

func (c *call) input(name string) (model.Text, bool) {
	if c == nil {
		return model.Text{}, false
	}
	given, ok := c.with[strings.ToLower(name)]
	return given, ok
}

// fromCaller evaluates an input where it is given.
func (e *evaluator) fromCaller(name string, given model.Text) operand {
	inner, run := e.Scope, e.run
	e.Scope, e.run = e.caller.scope, e.caller.run
	defer func() { e.Scope, e.run = inner, run }()
	return e.defined(name, given)
}

// callers knows who calls each local workflow and action.
type callers struct {
	steps map[*engine.File][]*Step
	calls map[*engine.File][]*call
}

func findCallers(s *engine.Snapshot, files []*File) callers {
	c := callers{map[*engine.File][]*Step{}, map[*engine.File][]*call{}}
	for _, f := range files {
		for _, job := range f.Jobs {
			for _, step := range job.stepsAndCall() {
				if target := localFile(s, step.Uses.Value); target != nil {
					c.steps[target] = append(c.steps[target], step)
				}
			}
		}
	}
	return c
}

// stepsAndCall returns the job's steps, or else its call of a workflow in the form of one.
func (j *Job) stepsAndCall() []*Step {
	if j.Uses.Value == "" {
		return j.Steps
	}
	return append(slices.Clip(j.Steps), &Step{Job: j, Uses: j.Uses, With: j.With})
}

// of returns the calls of a file, or more than maxCalls of them.
func (c callers) of(f *File) []*call {
	if known, ok := c.calls[f.File]; ok {
		return known
	}
	c.calls[f.File] = nil // ends a cycle
	var calls []*call
	if len(f.Jobs) > 0 {
		for _, choice := range f.choices[:min(len(f.choices), maxCalls+1)] {
			calls = append(calls, &call{scope: f.Jobs[0].Scope(), with: choice})
		}
	}
	for _, step := range c.steps[f.File] {
		outer, runs := []*call{nil}, step.Scope().runs()
		if above := c.of(step.Job.File); len(above) > 0 && step.mentions("inputs") {
			outer = above
		}
		if !step.mentions("matrix") && !step.mentions("env") {
			runs = runs[:1]
		}
		for _, above := range outer {
			for _, run := range runs[:min(len(runs), max(maxCalls+1-len(calls), 0))] {
				calls = append(calls, &call{Scope{step.Job, step, above}, run, step.With})
			}
		}
	}
	c.calls[f.File] = calls
	return calls
}

func (st *Step) mentions(context string) bool {
	for _, given := range st.With {
		if strings.Contains(given.Value, context) {
			return true
		}
	}
	return false
}

// values returns what a text comes to by default and for each caller, on both ways of a condition.
func (c callers) values(scope Scope, text string) []expand.Value {
	if !strings.Contains(text, "${{") {
		return []expand.Value{{Text: strings.TrimSpace(text)}}
	}
	values, calls := scope.expandImage(text), c.of(scope.job.File)
	if len(calls) > maxCalls {
		return append(values, expand.Missing("the inputs of so many callers"))
	}
	if len(calls) > 0 { // an input with no default is there for them to give
		values = slices.DeleteFunc(values, func(value expand.Value) bool { return strings.HasPrefix(value.Missing, "inputs.") })
	}
	for _, scope.caller = range calls {
		for _, value := range scope.expandImage(text) {
			if !slices.ContainsFunc(values, func(other expand.Value) bool { return other.Text == value.Text }) {
				values = append(values, value)
			}
		}
	}
	return values
}
