package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed rerun-kit.md
var rerunKitDoc string

var rerunKit = &engine.Rule{
	Code: "ENV008", Name: "rerun-kit", Category: category, Severity: engine.Error,
	Summary:  "The lock, Dockerfile, rerun script and assessor are there, pinned and true to the project.",
	Doc:      rerunKitDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Level3, subject.LockHashed, subject.DockerfilePinned, subject.ScriptPresent)
		checkAny(p, envelope.Level3, subject.PlanAgrees)
	},
}
