package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed output-comparable.md
var outputComparableDoc string

var outputComparable = &engine.Rule{
	Code: "ENV011", Name: "output-comparable", Category: category, Severity: engine.Warning, OptIn: true,
	Summary:  "Every output can pass a rerun although its bytes differ.",
	Doc:      outputComparableDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		checkEach(p, envelope.Project, subject.OutputsComparable)
	},
}
