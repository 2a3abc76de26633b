package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed environment-pinned.md
var environmentPinnedDoc string

var environmentPinned = &engine.Rule{
	Code: "ENV003", Name: "environment-pinned", Category: category, Severity: engine.Error,
	Summary:  "The environment pins an image by content, and records its architecture.",
	Doc:      environmentPinnedDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Ready, subject.ImagePinned, subject.ArchitectureRecorded, subject.EnvironmentTidy)
	},
}
