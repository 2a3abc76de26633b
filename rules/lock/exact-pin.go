package lock

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed exact-pin.md
var exactPinDoc string

var exactPin = &engine.Rule{
	Code: "LCK004", Name: "exact-pin", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-groundness", "lock-dep-version"},
	Summary: "Every locked version is exact.",
	Doc:     exactPinDoc,
	Run:     checkExactPin,
}

func checkExactPin(p *engine.Pass) {
	for lock, pkg := range packages(p) {
		if !pkg.Floating {
			continue
		}
		finding := engine.Finding{
			Span: pkg.Version.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, origin(pkg)),
			Message: fmt.Sprintf("%s is locked to %q, which is not one exact version", pkg.Name.Value, pkg.Version.Value),
			Help:    "keep ranges in the manifest, and " + lock.RelockHelp(),
		}
		if pkg.Version.Value == "" {
			finding.Span, finding.Message = pkg.Name.Span, pkg.Name.Value+" is locked to no version"
		}
		finding.Message = pkg.Clauses.Cite("exact-pin", finding.Message)
		p.Report(finding)
	}
}
