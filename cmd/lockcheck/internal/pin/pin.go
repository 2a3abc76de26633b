// Package pin works out the edits that repair findings, and reads them back.
package pin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/readback"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
)

// Options say what to pin, and how.
type Options struct {
	// Remote answers the questions. With none, only the edits that need no server are made.
	Remote engine.Remote
	// Update also moves every pin to where its tag points now.
	Update bool
	// Only and Disable choose the rules whose findings are repaired.
	Only, Disable []string
}

// maxRounds bounds the rounds that repairs need which overlap, or uncover others.
const maxRounds = 10

type planner struct {
	ctx    context.Context
	remote engine.Remote
	update bool
	// job has the rules that are not chosen too, since an edit may add a finding to none of them.
	job    engine.Job
	chosen []*engine.Rule
	// narrowed says that the command line chooses among the rules.
	narrowed bool
	// failed has the error of each lookup that gave one, so that no later round waits for it again.
	failed map[question]error

	// snapshot has the edits so far, and the fields below are about it.
	snapshot *engine.Snapshot
	result   *engine.Result
	ledger   *imageledger.Ledger
	// reported has the findings of referenceRules by place. What the configuration exempts is not there.
	reported map[engine.Span]engine.Finding

	passed  passed
	plan    Plan
	written engine.Overlay
}

// Make plans to repair what a job would report. Its last round changes nothing, and so neither would a second plan.
func Make(ctx context.Context, job engine.Job, options Options) (*Plan, error) {
	p, err := newPlanner(ctx, job, options)
	if err != nil {
		return nil, err
	}
	p.plan.before = p.result
	for range maxRounds {
		start := p.snapshot
		p.plan.Left = nil
		if err := p.pinReferences(); err != nil {
			return nil, err
		}
		if err := p.repairFindings(); err != nil {
			return nil, err
		}
		if p.snapshot == start {
			err := p.hashManagers()
			return p.finish(job.Snapshot), cmp.Or(err, ctx.Err())
		}
	}
	return nil, fmt.Errorf("the repairs did not settle in %d rounds, so nothing was changed", maxRounds)
}

func newPlanner(ctx context.Context, job engine.Job, options Options) (*planner, error) {
	p := &planner{ctx: ctx, remote: options.Remote, update: options.Update, job: job, failed: map[question]error{}, written: engine.Overlay{}}
	if p.remote == nil {
		p.remote = offline{}
	}
	changes := slices.Clip(job.Selection.Changes)
	job.Selection.Only, job.Selection.Changes = options.Only, append(changes, engine.Change{Disable: options.Disable})
	chosen, err := engine.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	p.chosen, p.narrowed = chosen.Rules, len(options.Only)+len(options.Disable) > 0
	if len(options.Only) > 0 {
		p.job.Selection.Changes = append(changes, engine.Change{Enable: p.chosenButOff()})
	}
	return p, p.moveTo(job.Snapshot)
}

// chosenButOff names the chosen rules that the configuration leaves off. To enable the others too
// would turn them on for the paths that it spares.
func (p *planner) chosenButOff() (names []string) {
	configured, err := engine.Run(p.ctx, p.job)
	for _, rule := range p.chosen {
		if err != nil || !slices.Contains(configured.Rules, rule) { // it fails if no rule is on
			names = append(names, rule.Name)
		}
	}
	return names
}

func (p *planner) lint(s *engine.Snapshot) (*engine.Result, error) {
	job := p.job
	job.Snapshot = s
	result, err := engine.Run(p.ctx, job)
	if err != nil {
		return nil, err
	}
	return result, result.Err
}

// moveTo makes a snapshot the one that further edits start from.
func (p *planner) moveTo(s *engine.Snapshot) (err error) {
	p.snapshot, p.ledger = s, imageledger.Load(s)
	if file := imageledger.File(s); file != nil && (p.ledger == nil || len(p.ledger.Faults) > 0) {
		return fmt.Errorf("%s is malformed, so nothing was changed; `lockcheck run --only image` says how", file.Path)
	}
	if p.result, err = p.lint(s); err != nil {
		return err
	}
	p.reported = map[engine.Span]engine.Finding{}
	for _, f := range p.result.Findings {
		if slices.Contains(referenceRules, f.Rule.Name) && slices.Contains(p.chosen, f.Rule) && p.reported[f.Span].Lookup == nil {
			p.reported[f.Span] = f
		}
	}
	return nil
}

// apply makes fixes that have been read back.
func (p *planner) apply(fixes []*engine.Fix) error {
	if len(fixes) == 0 {
		return nil
	}
	trial := p.passed.trial
	if trial == nil || trial.Before != p.snapshot || p.passed.fixes != len(fixes) { // the ledger's fixes come on top of those tried
		var err error
		if trial, err = readback.Try(p.snapshot, fixes...); err != nil {
			return err
		}
	}
	for _, rewrite := range trial.Rewrites {
		p.written[rewrite.Path] = rewrite.Data
	}
	return p.moveTo(trial.After)
}

func (p *planner) finish(original *engine.Snapshot) *Plan {
	for _, name := range slices.Sorted(maps.Keys(p.written)) {
		p.plan.Rewrites = append(p.plan.Rewrites, engine.Rewrite{Path: name, Old: original.File(name), Data: p.written[name]})
	}
	slices.SortStableFunc(p.plan.Left, func(a, b Left) int { return compareSpans(a.Span, b.Span) })
	p.plan.after = p.result
	return &p.plan
}
