package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed unique-basenames.md
var uniqueBasenamesDoc string

var uniqueBasenames = &engine.Rule{
	Code: "ENV007", Name: "unique-basenames", Category: category, Severity: engine.Error,
	Summary:  "No two published files have the same base name.",
	Doc:      uniqueBasenamesDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Level2, subject.BasenamesUnique)
	},
}
