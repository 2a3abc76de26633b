// Package pin resolves tags to digests and commits, and works out the edits that write them.
package pin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
)

// A Plan is what pinning comes to. Nothing has been written yet.
type Plan struct {
	Rewrites []engine.Rewrite
	Changes  []Change
	Left     []Left
	// Pruned says that the baseline is among the rewrites.
	Pruned bool

	// before is what the rules found ahead of the rewrites.
	before *engine.Result
}

// A Change is one pin that is written, moved or, with no To, dropped.
type Change struct {
	Span                engine.Span
	Reference, From, To string
}

// A Left is a reference that stays as it is.
type Left struct {
	Span              engine.Span
	Reference, Reason string
	Cause             Cause
}

// A Cause says why a reference is left. Higher values are graver.
type Cause int

// The causes.
const (
	Unknown    Cause = iota // the repository does not hold its value
	Unpinnable              // a person has to decide
	Unanswered              // a server did not answer
)

// String returns the name that reports use.
func (c Cause) String() string { return [...]string{"unknown", "unpinnable", "unanswered"}[c] }

// pinningRules are those whose findings pinning removes.
var pinningRules = []string{"tag-plus-digest", "image-ledger", "action-pin", "hook-pin"}

type planner struct {
	ctx      context.Context
	snapshot *engine.Snapshot
	remote   engine.Remote
	ledger   *imageledger.Ledger
	update   bool
	// reported has the findings of pinningRules by place. What the configuration exempts is not there.
	reported map[engine.Span]engine.Finding
}

// Make plans to pin what a job would report as unpinned and, with update, to move every pin to
// where its tag points now.
func Make(ctx context.Context, job engine.Job, remote engine.Remote, update bool) (*Plan, error) {
	s := job.Snapshot
	p := planner{ctx: ctx, snapshot: s, remote: remote, ledger: imageledger.Load(s), update: update}
	if file := imageledger.File(s); file != nil && (p.ledger == nil || len(p.ledger.Faults) > 0) {
		return nil, fmt.Errorf("%s is malformed, so nothing was changed; `lockcheck run --only image` says how", file.Path)
	}
	before, err := lint(ctx, job)
	if err != nil {
		return nil, err
	}
	p.reported = pinningFindings(before)
	references := slices.DeleteFunc(slices.Clone(inputs.References.Get(s)), func(ref *model.Reference) bool { return !p.concerns(ref) })
	// The remote bounds what is asked at once. This only has to keep it busy.
	outcomes := iter.Mapper[*model.Reference, outcome]{MaxGoroutines: 64}.Map(references, func(ref **model.Reference) outcome {
		return p.resolve(*ref)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	plan := &Plan{before: before}
	var fixes []*engine.Fix
	for _, o := range outcomes {
		switch ref := o.ref; {
		case o.reason != "":
			plan.Left = append(plan.Left, Left{ref.Written.Span, label(ref), o.reason, o.cause})
		case o.digest != ref.Digest:
			plan.Changes = append(plan.Changes, Change{ref.Slot.Pin, label(ref), ref.Digest, o.digest})
			fixes = append(fixes, ref.Slot.Fill(o.digest, o.tag))
		}
	}
	if plan.Rewrites, err = engine.Apply(append(fixes, p.keepLedger(plan, outcomes)...)...); err != nil {
		return nil, err
	}
	return plan, verify(s, plan.Rewrites, outcomes)
}

func lint(ctx context.Context, job engine.Job) (*engine.Result, error) {
	job.Selection.Only = []string{"image", "build"}
	result, err := engine.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	return result, result.Err
}

func pinningFindings(result *engine.Result) map[engine.Span]engine.Finding {
	byPlace := map[engine.Span]engine.Finding{}
	for _, f := range result.Findings {
		if slices.Contains(pinningRules, f.Rule.Name) {
			byPlace[f.Span] = f
		}
	}
	return byPlace
}

func edited(s *engine.Snapshot, rewrites []engine.Rewrite) *engine.Snapshot {
	overlay := engine.Overlay{}
	for _, rewrite := range rewrites {
		overlay[rewrite.Path] = rewrite.Data
	}
	return s.With(overlay)
}

func (p *planner) concerns(ref *model.Reference) bool {
	_, reported := p.reported[ref.Written.Span]
	movable := ref.Pinned() && ref.Tag != "" && ref.Source != "" && ref.Lock.File == nil && ref.Kind != model.Feature
	return reported && ref.Exempt == "" || p.update && movable && p.snapshot.Covers(ref.Written.Span.File.Path)
}

// label names the version that a reference asks for.
func label(ref *model.Reference) string {
	switch tag := inputs.VersionOf(ref).Tag; {
	case ref.Unresolved != "":
		return ref.Written.Value
	case tag == "":
		return ref.Name
	case ref.Kind == model.Image || ref.Kind == model.Feature:
		return ref.Name + ":" + tag
	default:
		return ref.Name + "@" + tag
	}
}

// verify reads the edited files again: the same references must be there, and differ only in their pins.
func verify(s *engine.Snapshot, rewrites []engine.Rewrite, outcomes []outcome) error {
	if len(rewrites) == 0 {
		return nil
	}
	type use struct{ path, source, tag string }
	type pin struct {
		use
		digest string
	}
	useOf := func(ref *model.Reference) use {
		return use{ref.Written.Span.File.Path, ref.Source, inputs.VersionOf(ref).Tag}
	}
	uses, pins := map[use]bool{}, map[pin]bool{}
	for _, ref := range inputs.References.Get(s) {
		uses[useOf(ref)] = true
	}
	resolved := func(o outcome) use { return use{o.ref.Written.Span.File.Path, o.ref.Source, o.tag} }
	for _, o := range outcomes {
		uses[resolved(o)] = true
	}
	for _, ref := range inputs.References.Get(edited(s, rewrites)) {
		if !uses[useOf(ref)] {
			return broken(ref)
		}
		pins[pin{useOf(ref), ref.Digest}] = true
	}
	for _, o := range outcomes {
		if o.reason == "" && !pins[pin{resolved(o), o.digest}] {
			return broken(o.ref)
		}
	}
	return nil
}

func broken(ref *model.Reference) error {
	return errors.Join(
		engine.Problemf(ref.Written.Span, "an edit would change more of %s than its pin, so nothing was changed", label(ref)),
		errors.New("pin it by hand, or name the other files as PATHs"))
}
