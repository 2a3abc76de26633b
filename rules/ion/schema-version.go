package ion

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed schema-version.md
var schemaVersionDoc string

var schemaVersion = &engine.Rule{
	Code: "ION002", Name: "schema-version", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-schema-version"},
	Summary: "An ion lock has schema 2.",
	Doc:     schemaVersionDoc,
	Run:     func(p *engine.Pass) { ion.Locks.Get(p.Snapshot) },
	Review:  reportSchemaVersion,
}

// The reader refuses a lock of another schema, which keeps every other rule away from it.
func reportSchemaVersion(p *engine.Pass, account engine.Account) {
	for _, problem := range account.Problems {
		if problem.Rule == "schema-version" {
			p.Report(engine.Finding{Span: problem.Span, Subject: problem.Span.File.Path, Message: problem.Message, Help: problem.Help})
		}
	}
}
