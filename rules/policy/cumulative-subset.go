package policy

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

//go:embed cumulative-subset.md
var cumulativeSubsetDoc string

var cumulativeSubset = &engine.Rule{
	Code: "POL001", Name: "cumulative-subset", Category: category, Severity: engine.Error,
	Summary:  "A lock holds every package of the locks that it extends, at the same version.",
	Doc:      cumulativeSubsetDoc,
	Settings: settings,
	Run:      checkCumulativeSubset,
}

func checkCumulativeSubset(p *engine.Pass) {
	requireSound(p)
	for _, upper := range inputs.Locks.Get(p.Snapshot) {
		reportConflicts(p, upper, layer.Conflicts(upper, true, false))
	}
	if family := lockpolicy.LoadFamily.Get(p.Snapshot); family != nil {
		for _, member := range family.Members {
			if member.File != nil {
				checkStillOn(p, family, member)
			}
		}
	}
}

// checkStillOn reports an inherited pin that is there, but under a marker that makes pip skip it.
func checkStillOn(p *engine.Pass, family *lockpolicy.Family, member *lockpolicy.Member) {
	targets, entries, reported := family.Targets(member.Output), member.File.ByName(), layer.Reported(p.Running, member.Linked)
	for _, manifest := range member.Linked.Manifests {
		for _, r := range manifest.Requirements {
			if r.Fit != model.Met && !manifest.Inherited && p.Running("manifest-in-sync") {
				reported[r.Name.Value] = true
			}
		}
	}
	for _, l := range member.Linked.Layers {
		for _, lower := range l.Lower.Packages {
			name := lower.Name.Value
			if l.Cumulative && !reported[name] && pip.SwitchedOff(entries[name], targets.Needing(lower.Condition)) {
				reported[name] = true
				p.Report(engine.Finding{
					Span: entries[name][0].Span, Subject: name, Help: member.Linked.RelockHelp(), Cause: member.Linked.Stale(), Related: layerNotes(l, lower),
					Message: fmt.Sprintf("%s is pinned %s, but %s, which this lock extends, needs it elsewhere", name, pip.OnlyWhere(entries[name]), l.Lower.File.Path),
				})
			}
		}
	}
}
