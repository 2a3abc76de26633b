package build

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

// checkFilters reports a lock whose change starts none of the workflows that check the locks.
func checkFilters(p *engine.Pass, jobs []*model.Job) {
	family := lockpolicy.LoadFamily.Get(p.Snapshot)
	if family == nil {
		return
	}
	gate, triggers := filteredCheck(jobs)
	if gate == nil {
		return
	}
	for _, output := range family.Outputs {
		name := output.Path
		if !slices.ContainsFunc(triggers, func(t workflow.Trigger) bool { return !t.Skips(name) }) {
			p.Report(engine.Finding{
				Span: gate.Span, Severity: engine.Error, Subject: lockGate, Facts: fact.Of(lockGate, "paths"),
				Message: "`" + lockGate + "` does not run on a change to " + name + ", which the workflow's filter on paths leaves out",
				Help:    "drop the filter, and let `lockcheck lock affected` choose",
				Related: append(gate.Trail(), engine.Note{Span: triggers[0].Filter, Message: "the filter"}),
			})
			return
		}
	}
}

// filteredCheck returns the first lock check and the triggers of all, if every one is in a workflow with a filter.
func filteredCheck(jobs []*model.Job) (*model.Command, []workflow.Trigger) {
	var gate *model.Command
	var triggers []workflow.Trigger
	for _, job := range jobs {
		i := slices.IndexFunc(job.Commands, func(c *model.Command) bool { return c.Is(lockGate) })
		if i < 0 || job.Kind != model.CIJob {
			continue
		}
		own := workflow.Triggers(job.Name.Span.File)
		if !slices.ContainsFunc(own, func(t workflow.Trigger) bool { return t.Filter.File != nil }) {
			return nil, nil
		}
		gate, triggers = cmp.Or(gate, job.Commands[i]), append(triggers, own...)
	}
	return gate, triggers
}
