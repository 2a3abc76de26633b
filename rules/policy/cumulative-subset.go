package policy

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/layer"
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
		for _, conflict := range layer.Conflicts(upper, true, false) {
			p.Report(conflictFinding(upper, conflict))
		}
	}
}
