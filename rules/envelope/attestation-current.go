package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed attestation-current.md
var attestationCurrentDoc string

var attestationCurrent = &engine.Rule{
	Code: "ENV009", Name: "attestation-current", Category: category, Severity: engine.Error,
	Summary:  "The attestation records a rerun of today's manifest that passed.",
	Doc:      attestationCurrentDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		checkAny(p, envelope.Attested, subject.AttestationCurrent)
	},
}
