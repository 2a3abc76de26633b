package notebook

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

//go:embed orphan-source-hash.md
var orphanSourceHashDoc string

var orphanSourceHash = &engine.Rule{
	Code: "NBK004", Name: "orphan-source-hash", Category: category, Severity: engine.Error,
	Aliases:  []string{"E8.source_hash_orphan"},
	Summary:  "Only code cells with outputs have a source hash.",
	Doc:      orphanSourceHashDoc,
	Fixable:  true,
	Settings: notebook.Settings,
	Run:      checkOrphanSourceHash,
}

func checkOrphanSourceHash(p *engine.Pass) {
	for nb, cell := range cells(p, notebook.Orphan) {
		finding := engine.Finding{
			Span: cell.Marker.Span, Subject: cell.Subject(),
			Message: cell.String() + " has a source_hash but no outputs",
			Help:    "remove the key",
		}
		if cell.Type != "code" {
			finding.Message = cell.String() + " has a source_hash but is a " + cell.Type + " cell"
		}
		if len(nb.Faults) == 0 { // an invalid notebook is never written
			finding.Help, finding.Cause = "run `lockcheck --fix`", cell.Marker.Span.File.Path+" has source hashes without outputs"
			finding.Fix = &engine.Fix{Title: "Remove the source hash", Edits: []engine.Edit{cell.Clear()}}
		}
		p.Report(finding)
	}
}
