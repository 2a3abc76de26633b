package policy

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed shared-pin.md
var sharedPinDoc string

var sharedPin = &engine.Rule{
	Code: "POL002", Name: "shared-pin", Category: category, Severity: engine.Error,
	Summary: "Locks that must agree hold each shared package at the same version.",
	Doc:     sharedPinDoc,
	Run:     checkSharedPin,
}

func checkSharedPin(p *engine.Pass) {
	for _, upper := range inputs.Locks.Get(p.Snapshot) {
		extended := map[string]bool{}
		if p.Running("cumulative-subset") {
			for pair := range counterparts(upper, true) {
				extended[pair.lower.Name.Value] = extended[pair.lower.Name.Value] || pair.differs()
			}
		}
		for pair := range counterparts(upper, false) {
			if pair.differs() && !extended[pair.lower.Name.Value] {
				p.Report(pair.conflict(upper, "must agree with"))
			}
		}
	}
}
