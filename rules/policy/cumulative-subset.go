package policy

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed cumulative-subset.md
var cumulativeSubsetDoc string

var cumulativeSubset = &engine.Rule{
	Code: "POL001", Name: "cumulative-subset", Category: category, Severity: engine.Error,
	Summary: "A lock holds every package of the locks that it extends, at the same version.",
	Doc:     cumulativeSubsetDoc,
	Run:     checkCumulativeSubset,
}

func checkCumulativeSubset(p *engine.Pass) {
	for _, upper := range inputs.Locks.Get(p.Snapshot) {
		for pair := range counterparts(upper, true) {
			switch lower := pair.lower; {
			case pair.differs():
				p.Report(pair.conflict(upper, "extends"))
			// A compiler drops a package whose marker does not apply where it runs.
			case len(pair.upper) == 0 && lower.Condition == "" && lower.Source.Kind != model.FromPath:
				p.Report(engine.Finding{
					Span: upper.File.Whole(), Subject: lower.Name.Value, Help: upper.RelockHelp(),
					Message: fmt.Sprintf("%s is missing, but %s, which this lock extends, has it", lower, pair.layer.Lower.File.Path),
					Related: pair.notes("extends"),
				})
			}
		}
	}
}
