package lock

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed source-matches-name.md
var sourceMatchesNameDoc string

var sourceMatchesName = &engine.Rule{
	Code: "LCK008", Name: "source-matches-name", Category: category, Severity: engine.Error,
	Summary: "Every download URL is for the package and version of its entry.",
	Doc:     sourceMatchesNameDoc,
	Run:     checkSourceMatchesName,
}

func checkSourceMatchesName(p *engine.Pass) {
	for lock, pkg := range packages(p) {
		for _, artifact := range pkg.Artifacts {
			if artifact.Mismatch != "" {
				p.Report(engine.Finding{
					Span: artifact.URL.Span.Or(artifact.Span).Or(pkg.Name.Span), Subject: pkg.Name.Value,
					Facts:   fact.Of(pkg.Name.Value, origin(pkg), withoutVersion(artifact.Mismatch, pkg)),
					Message: fmt.Sprintf("the entry for %s downloads %s", pkg, artifact.Mismatch),
					Help:    "find out who changed it; " + rewriteEntry(lock),
				})
				break
			}
		}
	}
}

// withoutVersion takes a package's own version out of a text. Any other version may be the fault.
func withoutVersion(text string, pkg *model.Package) string {
	return strings.TrimSuffix(text, " "+pkg.Version.Value)
}
