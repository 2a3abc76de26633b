package gitlab

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/expand"
)

const (
	// maxLookups bounds the work on one text, and so ends variables that refer to each other.
	maxLookups = 200
	// maxRuns is the most jobs that GitLab makes of one matrix.
	maxRuns = 200
)

// Expand returns each distinct value that a text takes over the job's matrix. There is at least one.
func (j *Job) Expand(text string) []expand.Value {
	runs := []expand.Definitions{nil}
	if len(j.matrix) > 0 && strings.Contains(text, "$") {
		runs = j.runs()
	}
	var values []expand.Value
	for _, run := range runs {
		e := expander{job: j, run: run}
		if value := e.expand(text); !slices.ContainsFunc(values, func(v expand.Value) bool { return v.Text == value.Text }) {
			values = append(values, value)
		}
	}
	return values
}

func (j *Job) runs() []expand.Definitions {
	var all []expand.Definitions
	for _, entry := range j.matrix {
		runs := []expand.Definitions{{}}
		for _, name := range slices.Sorted(maps.Keys(entry)) {
			if len(all)+len(runs)*len(entry[name]) > maxRuns || len(entry[name]) == 0 || len(entry) > maxRuns {
				return []expand.Definitions{nil}
			}
			var next []expand.Definitions
			for _, run := range runs {
				for _, value := range entry[name] {
					next = append(next, maps.Clone(run))
					next[len(next)-1][name] = value
				}
			}
			runs = next
		}
		all = append(all, runs...)
	}
	return all
}

type expander struct {
	job     *Job
	run     expand.Definitions
	lookups int
}

func (e *expander) expand(text string) expand.Value {
	if before, after, found := strings.Cut(text, "$[["); found {
		input, rest, _ := strings.Cut(after, "]]")
		value := e.expand(before)
		value.Append(e.variable(strings.TrimSpace(input)))
		if e.lookups <= maxLookups {
			value.Append(e.expand(rest))
		}
		return value
	}
	var parts []expand.Value
	marked := os.Expand(text, func(name string) string {
		parts = append(parts, e.variable(name))
		return expand.Outside
	})
	var value expand.Value
	for i, literal := range strings.SplitN(marked, expand.Outside, len(parts)+1) {
		if i > 0 {
			value.Append(parts[i-1])
		}
		value.Append(expand.Value{Text: literal})
	}
	return value
}

func (e *expander) variable(name string) expand.Value {
	definition := cmp.Or(e.run[name], e.job.Variables[name])
	if e.lookups++; definition.Value == "" || e.lookups > maxLookups { // an empty one is there to be filled in
		return expand.Missing(name)
	}
	return e.expand(definition.Value).SetAt(name, definition.Span)
}
