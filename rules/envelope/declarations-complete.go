package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed declarations-complete.md
var declarationsCompleteDoc string

var declarationsComplete = &engine.Rule{
	Code: "ENV006", Name: "declarations-complete", Category: category, Severity: engine.Error,
	Summary:  "The project declares its inputs, its use of AI and its binaries.",
	Doc:      declarationsCompleteDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Level1, subject.InputsDeclared)
		check(p, envelope.Level2, subject.AIStepPresent, subject.ModelsDeclared, subject.PersonalLayerAnswered, subject.ArchiveAnswered)
		check(p, envelope.Level3, subject.BinariesDeclared, subject.UsedBinariesDeclared, subject.BinariesCaptured)
	},
}
