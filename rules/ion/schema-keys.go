package ion

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed schema-keys.md
var schemaKeysDoc string

var schemaKeys = &engine.Rule{
	Code: "ION003", Name: "schema-keys", Category: category, Severity: engine.Error,
	Aliases: []string{
		"lock-dep-requires", "lock-no-compose", "lock-no-foreign-metadata", "lock-no-interfaces", "lock-no-override-state",
		"lock-no-params", "lock-no-plan-digest", "lock-no-toolchain-section",
	},
	Summary: "An ion lock has the keys of its schema, and no others.",
	Doc:     schemaKeysDoc,
	Run:     checkSchemaKeys,
}

func checkSchemaKeys(p *engine.Pass) {
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		for _, fault := range lock.Faults {
			finding := engine.Finding{
				Span: fault.Span, Subject: fault.Subject, Facts: fact.Value(fault.Subject, fault.Span.Text()),
				Message: fault.Message, Help: fault.Help,
			}
			if fault.Soft {
				finding.Severity = engine.Warning
			}
			p.Report(finding)
		}
	}
}
