package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed execution-profile.md
var executionProfileDoc string

var executionProfile = &engine.Rule{
	Code: "ENV004", Name: "execution-profile", Category: category, Severity: engine.Error,
	Summary:  "The execution profile keeps to the allowlist, and is the project's own.",
	Doc:      executionProfileDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		checkAny(p, envelope.Ready, subject.ProfileSound)
		check(p, envelope.Level3, subject.DeterminismAnswered)
	},
}
