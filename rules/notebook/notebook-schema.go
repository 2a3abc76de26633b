package notebook

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

//go:embed notebook-schema.md
var notebookSchemaDoc string

var notebookSchema = &engine.Rule{
	Code: "NBK005", Name: "notebook-schema", Category: category, Severity: engine.Error,
	Summary:  "Every active notebook is valid nbformat 4.",
	Doc:      notebookSchemaDoc,
	Settings: notebook.Settings,
	Run:      checkNotebookSchema,
}

func checkNotebookSchema(p *engine.Pass) {
	for _, nb := range notebook.Active.Get(p.Snapshot) {
		for _, fault := range slices.Concat(nb.Faults, nb.Unhashable()) {
			p.Report(engine.Finding{
				Span: fault.Span, Subject: fault.Subject, Facts: fact.Value(fault.Subject, fault.Span.Text()), Message: fault.Message,
				Help: cmp.Or(fault.Help, "correct the JSON by hand, or restore the notebook from history"),
			})
		}
	}
}
