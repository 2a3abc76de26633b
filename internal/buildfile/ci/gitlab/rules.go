package gitlab

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// ruleVariables returns the variables that each rule sets under which something runs. There is at least one set.
func (m *merger) ruleVariables(rules layers, wanted func(name string) bool) []expand.Definitions {
	var sets []expand.Definitions
	plain := false
	for _, rule := range m.entries(rules) {
		if m.get(rule, "when").first().Value() == "never" {
			continue
		}
		set := expand.Definitions{}
		if m.define(set, m.get(rule, "variables"), wanted); len(set) > 0 {
			sets = append(sets, set)
		} else {
			plain = true
		}
	}
	if plain || sets == nil {
		sets = append(sets, expand.Definitions{})
	}
	return sets
}

// overrides returns each set of variables that the rules of the workflow and of a job may put over the job's.
func (m *merger) overrides(own layers) []expand.Definitions {
	// The workflow's rules set the pipeline's variables, which are weaker than those of the job.
	inherited := func(name string) bool {
		return m.inherits(own, "variables", name) && len(m.get(m.get(own, "variables"), name)) == 0
	}
	var all []expand.Definitions
	inner := m.ruleVariables(m.get(own, "rules"), func(string) bool { return true })
	for _, outer := range m.ruleVariables(m.get(m.resolve(m.top["workflow"]), "rules"), inherited) {
		for _, set := range inner {
			if m.steps += len(outer) + len(set); m.spend() {
				all = append(all, overlaid(outer, set))
			}
		}
	}
	return all
}

// variants returns the job as each of its rules leaves it. There is at least one.
func (j *Job) variants() []*Job {
	if !slices.ContainsFunc(j.overrides, func(set expand.Definitions) bool { return len(set) > 0 }) {
		return []*Job{j}
	}
	variants := make([]*Job, len(j.overrides))
	for i, set := range j.overrides {
		variants[i] = new(*j)
		variants[i].Variables = overlaid(j.Variables, set)
	}
	return variants
}

// receive takes the variables of the job that triggers the pipeline, which are stronger than any of its own.
func (j *Job) receive(variables expand.Definitions) {
	for name, value := range variables {
		if strings.Trim(value.Value, "${}") == name { // it passes on a value from elsewhere
			value.Value = ""
		}
		j.Variables[name] = value
		for _, set := range j.overrides {
			delete(set, name)
		}
	}
}
