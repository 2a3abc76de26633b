package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed attestation-consistent.md
var attestationConsistentDoc string

var attestationConsistent = &engine.Rule{
	Code: "ENV010", Name: "attestation-consistent", Category: category, Severity: engine.Error,
	Summary:  "Attestations, reproductions and receipts agree with themselves and with the files that they name.",
	Doc:      attestationConsistentDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Ready, subject.AttestationConsistent, subject.ReproductionsConsistent, subject.ReceiptConsistent)
	},
}
