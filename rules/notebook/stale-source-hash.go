package notebook

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

//go:embed stale-source-hash.md
var staleSourceHashDoc string

var staleSourceHash = &engine.Rule{
	Code: "NBK003", Name: "stale-source-hash", Category: category, Severity: engine.Error,
	Summary:  "No cell's source has changed since its outputs were made.",
	Doc:      staleSourceHashDoc,
	Settings: notebook.Settings,
	Run:      checkStaleSourceHash,
}

func checkStaleSourceHash(p *engine.Pass) {
	for _, cell := range cells(p, notebook.Stale) {
		p.Report(engine.Finding{
			Span: cell.Marker.Span, Subject: cell.Subject(), Content: cell.Hash, Help: rerun, Cause: unvouched(cell),
			Message: "the source of " + cell.String() + " has changed since its outputs were stamped",
		})
	}
}
