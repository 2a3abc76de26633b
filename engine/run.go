package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"
)

// A Job is everything that decides the outcome of a run.
type Job struct {
	Registry  *Registry
	Selection Selection
	Snapshot  *Snapshot
	// Base turns on the history rules, and Remote the network rules.
	Base   *Snapshot
	Remote Remote
	// Severity replaces the verdict of a rule's errors and warnings. It never changes an unknown.
	Severity map[*Rule]Severity
	// Ignores are those of the configuration.
	Ignores []*Ignore
	// Trusted, if set, limits inline ignores to those that it has too.
	Trusted *Snapshot
	// Renamed, if set, says where the files of Trusted have gone. It is called at most once, and
	// only if an ignore seems to be new.
	// It is meant for lockcheck's own commands, not for rules.
	Renamed func() Renames
	// NoIgnores switches off all ignores, inline ones included.
	NoIgnores bool
}

// lacks names the flag that would meet a need, or returns "" if it is met.
func (j Job) lacks(need Need) string {
	switch {
	case need == NeedsBase && j.Base == nil:
		return "--base REV"
	case need == NeedsRemote && j.Remote == nil:
		return "--online"
	}
	return ""
}

// Run runs the job's rules. Its error is about the selection; a rule that crashes or cannot
// finish is recorded in [Result.Err], and costs no other rule its findings.
func Run(ctx context.Context, job Job) (*Result, error) {
	selected, err := selectRules(job)
	if err != nil {
		return nil, err
	}
	r := runner{ctx: ctx, job: job, selected: selected}
	scope := job.Snapshot.options.Scope

	findings := r.each(selected, func(p *Pass) {
		if p.rule.Run != nil {
			p.rule.Run(p)
		}
	})

	entries := job.Snapshot.ledger.sorted()
	ignores := &silencer{}
	if !job.NoIgnores {
		ignores = newSilencer(&r, entries)
	}
	findings = ignores.filter(findings, scope)

	active := slices.DeleteFunc(slices.Clone(job.Registry.rules), func(rule *Rule) bool {
		return !rule.Mandatory && !slices.Contains(selected, rule)
	})
	account := Account{Problems: job.Snapshot.Problems(), Ignores: ignores.reviewed}
	reviews := r.each(active, func(p *Pass) {
		if p.rule.Review != nil {
			p.rule.Review(p, account)
		}
	})
	findings = append(findings, ignores.filter(reviews, scope)...)

	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !scope.reports(f) })
	slices.SortStableFunc(findings, compareFindings)
	return &Result{
		Rules:      active,
		Findings:   findings,
		Ignored:    ignores.silenced,
		Coverage:   coverage(entries, scope),
		Unread:     unreadFiles(entries, scope),
		PassedOver: job.Snapshot.passedOverDirs(),
		Err:        errors.Join(append(r.errs, unanswered(findings), ctx.Err())...),
		snapshot:   job.Snapshot,
	}, nil
}

type runner struct {
	ctx      context.Context
	job      Job
	selected []*Rule
	errs     []error
}

// each gives every rule a pass, concurrently, and gathers their findings.
func (r *runner) each(rules []*Rule, do func(*Pass)) []Finding {
	passes := make([]*Pass, len(rules))
	var group conc.WaitGroup
	for i, rule := range rules {
		p := &Pass{Context: r.ctx, Snapshot: r.job.Snapshot, Base: r.job.Base, Remote: r.job.Remote, rule: rule, running: r.selected}
		passes[i] = p
		group.Go(func() {
			if crash := panics.Try(func() { do(p) }); crash != nil {
				p.Fail(fmt.Errorf("crashed, which is a bug in lockcheck or the rule: %w", crash.AsError()))
			}
		})
	}
	group.Wait()

	var findings []Finding
	for _, p := range passes {
		if p.err != nil {
			r.errs = append(r.errs, fmt.Errorf("rule %s: %w", p.rule.Name, p.err))
		}
		severity, overridden := r.job.Severity[p.rule]
		for _, f := range p.findings {
			if overridden && f.Severity != Unknown {
				f.Severity = severity
			}
			findings = append(findings, f)
		}
	}
	return identify(findings)
}
