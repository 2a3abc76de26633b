package lock

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed lock-present.md
var lockPresentDoc string

var lockPresent = &engine.Rule{
	Code: "LCK012", Name: "lock-present", Category: category, Severity: engine.Warning, OptIn: true,
	Summary: "A manifest with dependencies has a committed lock.",
	Doc:     lockPresentDoc,
	Run:     checkLockPresent,
}

func checkLockPresent(p *engine.Pass) {
	for _, manifest := range inputs.Unlocked(p.Snapshot) {
		p.Report(engine.Finding{
			Span: manifest.Requirements[0].Name.Span.Or(manifest.File.Whole()), Subject: manifest.File.Path,
			Message: manifest.File.Name() + " has dependencies and no committed lock",
			Help:    "run `" + manifest.Lock + "`, and commit the lock",
		})
	}
}
