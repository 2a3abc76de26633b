package pin

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
)

// keepLedger returns the fixes that keep the image ledger in step, and adds them to the plan's changes.
func (p *planner) keepLedger(plan *Plan, outcomes []outcome) []*engine.Fix {
	if p.ledger == nil {
		return nil
	}
	var fixes []*engine.Fix
	var added []imageledger.Record
	done := map[inputs.Version]bool{}
	for _, o := range outcomes {
		version := inputs.VersionOf(o.ref)
		if o.index == nil || done[version] {
			continue
		}
		done[version] = true
		if entry := p.ledger.Find(version.Source, version.Tag); entry == nil {
			added = append(added, imageledger.Record{Reference: label(o.ref), Manifest: o.index})
			plan.Changes = append(plan.Changes, Change{Span: p.ledger.File.Whole(), Reference: label(o.ref), To: o.digest})
		} else if entry.Digest.Value != o.digest || len(entry.Differing(o.index)) > 0 {
			fixes = append(fixes, entry.Move(o.index))
			plan.Changes = append(plan.Changes, Change{Span: entry.Digest.Span, Reference: entry.Reference.Value, From: entry.Digest.Value, To: o.digest})
		}
	}
	dropped := map[*imageledger.Entry]bool{}
	for _, entry := range p.ledger.Unused(inputs.References.Get(p.snapshot)) {
		if p.reported[entry.Reference.Span].Severity > engine.Unknown {
			dropped[entry] = true
			plan.Changes = append(plan.Changes, Change{Span: entry.Reference.Span, Reference: entry.Reference.Value, From: entry.Digest.Value})
		}
	}
	if len(added)+len(dropped) > 0 {
		fixes = append(fixes, p.ledger.Amend(dropped, added))
	}
	return fixes
}
