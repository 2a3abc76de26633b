package engine

import (
	"context"
	"errors"
	"slices"
	"time"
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
	// SeverityByPath wins over Severity, and its later entries over its earlier.
	SeverityByPath []PathSeverity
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
	// Now decides which ignores have expired. Zero means the time of the run.
	Now time.Time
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
	plan, err := newPlan(job)
	if err != nil {
		return nil, err
	}
	r := runner{ctx: ctx, job: job, plan: plan}
	scope := job.Snapshot.options.Scope

	findings := r.each(plan.rules, func(p *Pass) {
		if p.rule.Run != nil {
			p.rule.Run(p)
		}
	})

	entries := job.Snapshot.ledger.sorted()
	ignores := &silencer{plan: plan}
	if !job.NoIgnores {
		ignores = newSilencer(&r, entries)
	}
	findings = ignores.filter(findings, scope)

	active := slices.DeleteFunc(slices.Clone(job.Registry.rules), func(rule *Rule) bool {
		return !rule.Mandatory && !slices.Contains(plan.rules, rule)
	})
	account := Account{Problems: job.Snapshot.Problems(), Ignores: ignores.reviewed(), Rules: plan.rules}
	reviews := r.each(active, func(p *Pass) {
		if p.rule.Review != nil {
			p.rule.Review(p, account)
		}
	})
	findings = append(findings, ignores.filter(reviews, scope)...)

	findings = slices.DeleteFunc(findings, func(f Finding) bool { return !scope.reports(f) })
	slices.SortStableFunc(findings, compareFindings)
	covered, kinds := coverage(entries, scope)
	return &Result{
		Rules:      active,
		Findings:   findings,
		Ignored:    ignores.silenced,
		Ignores:    ignores.inScope(scope),
		Coverage:   covered,
		Kinds:      kinds,
		Unread:     unreadFiles(entries, scope),
		PassedOver: job.Snapshot.passedOverDirs(),
		Err:        errors.Join(append(r.errs, unanswered(findings), ctx.Err())...),
		snapshot:   job.Snapshot,
		plan:       plan,
	}, nil
}
