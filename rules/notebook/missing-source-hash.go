package notebook

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

//go:embed missing-source-hash.md
var missingSourceHashDoc string

var missingSourceHash = &engine.Rule{
	Code: "NBK001", Name: "missing-source-hash", Category: category, Severity: engine.Error,
	Summary:  "Every code cell with outputs has a source hash.",
	Doc:      missingSourceHashDoc,
	Settings: notebook.Settings,
	Run:      checkMissingSourceHash,
}

func checkMissingSourceHash(p *engine.Pass) {
	for _, cell := range cells(p, notebook.Missing) {
		p.Report(engine.Finding{
			Span: cell.Metadata, Subject: cell.Subject(), Cause: unvouched(cell),
			Message: cell.String() + " has outputs but no source_hash",
			Help:    rerun + "; stamp it as it is only if you know that its outputs are current",
		})
	}
}
