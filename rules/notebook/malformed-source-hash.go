package notebook

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

//go:embed malformed-source-hash.md
var malformedSourceHashDoc string

var malformedSourceHash = &engine.Rule{
	Code: "NBK002", Name: "malformed-source-hash", Category: category, Severity: engine.Error,
	Summary:  "Every source hash is 64 lower-case hex digits.",
	Doc:      malformedSourceHashDoc,
	Settings: notebook.Settings,
	Run:      checkMalformedSourceHash,
}

func checkMalformedSourceHash(p *engine.Pass) {
	for _, cell := range cells(p, notebook.Malformed) {
		p.Report(engine.Finding{
			Span: cell.Marker.Span, Subject: cell.Subject(), Help: rerun, Cause: unvouched(cell),
			Message: "the source_hash of " + cell.String() + " is not a string of 64 lower-case hex digits",
		})
	}
}
