package pin

import (
	"cmp"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/readback"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

// pinningRules are those whose findings count as left if they have no repair. What other rules find,
// such as a lock that is out of date, is not about a missing pin.
var pinningRules = []string{"tag-plus-digest", "action-pin", "hook-pin", "locked-install", "verified-download", "immutable-source"}

// A question tells a lookup from others, in any round.
type question struct{ path, subject, asked string }

func questionOf(f *engine.Finding) question {
	return question{f.Span.File.Path, f.Subject, f.Lookup.Question}
}

// repairFindings makes the edits that findings carry.
func (p *planner) repairFindings() error {
	findings := p.ownFindings()
	type answer struct {
		fix *engine.Fix
		err error
	}
	answers := iter.Mapper[engine.Finding, answer]{MaxGoroutines: questionsAtOnce}.Map(findings, func(f *engine.Finding) answer {
		fix, err := p.fixFor(f)
		return answer{fix, err}
	})
	var repairs []*repair
	for i, a := range answers {
		f := &findings[i]
		switch {
		case a.err != nil:
			p.failed[questionOf(f)] = a.err
			p.leave(f, causeOf(a.err), a.err.Error())
		case a.fix == nil && f.Severity == engine.Unknown:
			p.leave(f, Unknown, f.Message)
		case a.fix == nil || len(a.fix.Edits) == 0:
			p.leave(f, Unpinnable, cmp.Or(f.Help, f.Message))
		case slices.ContainsFunc(a.fix.Edits, func(e engine.Edit) bool { return !p.snapshot.Covers(e.Span.File.Path) }):
			p.leave(f, Unpinnable, "the edit belongs in a file that is excluded, or outside the PATHs")
		default:
			repairs = append(repairs, &repair{fix: a.fix, at: f.Span, name: nameOf(f), finding: f})
		}
	}
	sound, err := p.sift(repairs, p.findingFaults)
	if err != nil {
		return err
	}
	for _, r := range sound {
		e := r.fix.Edits[0]
		p.plan.Changes = append(p.plan.Changes, Change{e.Span, r.name, e.Span.Text(), e.NewText, cmp.Or(r.fix.Title, "repaired "+r.name)})
	}
	return p.apply(fixesOf(sound))
}

// ownFindings returns the findings to repair or to leave, but for those that pinReferences sees to.
func (p *planner) ownFindings() []engine.Finding {
	references := map[engine.Span]bool{}
	for _, ref := range inputs.References.Get(p.snapshot) {
		references[ref.Written.Span] = true
	}
	downloads := map[engine.Span]bool{}
	for _, d := range inputs.Downloads.Get(p.snapshot) {
		downloads[d.Command.Span] = true
	}
	return slices.DeleteFunc(slices.Clone(p.result.Findings), func(f engine.Finding) bool {
		switch {
		case !slices.Contains(p.chosen, f.Rule):
			return true
		case f.Lookup != nil, downloads[f.Span] && f.Rule.Name == hashRule:
			return false
		case references[f.Span] && slices.Contains(referenceRules, f.Rule.Name):
			return true
		}
		return f.Fix == nil && f.Suggestion == nil && !slices.Contains(pinningRules, f.Rule.Name)
	})
}

func (p *planner) fixFor(f *engine.Finding) (*engine.Fix, error) {
	if fix := cmp.Or(f.Fix, f.Suggestion); fix != nil || f.Lookup == nil {
		return fix, nil
	}
	if err := p.failed[questionOf(f)]; err != nil {
		return nil, err
	}
	return f.Lookup.Do(p.ctx, p.remote)
}

func (p *planner) leave(f *engine.Finding, cause Cause, reason string) {
	p.plan.Left = append(p.plan.Left, Left{f.Span, nameOf(f), reason, cause})
}

func nameOf(f *engine.Finding) string { return cmp.Or(f.Subject, f.Rule.Name) }

// findingFaults requires that the same commands run, and that each repair removes its finding.
func (p *planner) findingFaults(t *readback.Trial, after *engine.Result, tried []*repair) (faults []fault) {
	if err := t.Commands(); err != nil {
		problem := engine.AsProblem(t.Rewrites[0].Old, err)
		return []fault{{path: cmp.Or(problem.Span.File, t.Rewrites[0].Old).Path, reason: problem.Message}}
	}
	for _, r := range tried {
		if t.Remains(*r.finding, p.result.Findings, after.Findings) {
			faults = append(faults, fault{path: r.at.File.Path, reason: "the edit would not remove the finding", culprit: r})
		}
	}
	return faults
}
