package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"
)

// A runner calls the rules of a job.
type runner struct {
	ctx  context.Context
	job  Job
	plan *plan
	errs []error
}

// each gives every rule a pass, concurrently, and gathers their findings.
func (r *runner) each(rules []*Rule, do func(*Pass)) []Finding {
	everywhere := slices.DeleteFunc(slices.Clone(r.plan.rules), func(rule *Rule) bool { return slices.Contains(r.plan.partial, rule) })
	passes := make([]*Pass, len(rules))
	var group conc.WaitGroup
	for i, rule := range rules {
		group.Go(func() { passes[i] = r.pass(rule, everywhere, do) })
	}
	group.Wait()

	var findings []Finding
	for _, p := range passes {
		if p.dependsOnZone && p.err == nil {
			r.repeatByZone(p, do)
		}
		if p.err != nil {
			r.errs = append(r.errs, fmt.Errorf("rule %s: %w", p.rule.Name, p.err))
		}
		for _, f := range p.findings {
			f.Severity = r.plan.severity(f)
			findings = append(findings, f)
		}
	}
	return identify(findings)
}

func (r *runner) pass(rule *Rule, running []*Rule, do func(*Pass)) *Pass {
	p := &Pass{
		Context: r.ctx, Snapshot: r.job.Snapshot, Base: r.job.Base, Remote: r.job.Remote,
		rule: rule, running: running, partial: r.plan.partial,
	}
	if crash := panics.Try(func() { do(p) }); crash != nil {
		p.Fail(fmt.Errorf("crashed, which is a bug in lockcheck or the rule: %w", crash.AsError()))
	}
	return p
}

// repeatByZone replaces the findings of a pass that may leave some to a rule that is on for only some
// files. Where that one is on, a fault must not be reported twice, and where it is off, not be lost.
func (r *runner) repeatByZone(first *Pass, do func(*Pass)) {
	paths := r.job.Snapshot.Recognised()
	for _, f := range first.findings {
		paths = append(paths, f.Span.File.Path)
	}
	first.findings = nil
	done := map[*zone]bool{}
	for _, path := range paths {
		z := r.plan.zoneOf(path)
		if done[z] {
			continue
		}
		done[z] = true
		p := r.pass(first.rule, z.running, do)
		first.Fail(p.err)
		elsewhere := func(f Finding) bool { return r.plan.zoneOf(f.Span.File.Path) != z }
		first.findings = append(first.findings, slices.DeleteFunc(p.findings, elsewhere)...)
	}
}
