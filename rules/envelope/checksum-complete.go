package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed checksum-complete.md
var checksumCompleteDoc string

var checksumComplete = &engine.Rule{
	Code: "ENV002", Name: "checksum-complete", Category: category, Severity: engine.Error,
	Summary:  "The manifest holds all that the project depends on, and no record of a rerun.",
	Doc:      checksumCompleteDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Ready, subject.ManifestSound, subject.EntriesBelong, subject.ManifestComplete, subject.CodePinned)
	},
}
