package lock

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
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
	reportDeclared(p, model.ByVersion)
	for lock, pkg := range packages(p) {
		if !pkg.Floating {
			continue
		}
		finding := engine.Finding{
			Span: pkg.Version.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, origin(pkg)),
			Message: fmt.Sprintf("%s is locked to %q, which is not one exact version", pkg.Name.Value, pkg.Version.Value),
			Help:    "keep ranges in the manifest, and " + lock.RelockHelp(),
			Cause:   lock.File.Path + " has versions that are not exact",
		}
		switch {
		case pkg.Settle != "":
			finding.Span, finding.Help, finding.Cause = pkg.Version.Span.Or(pkg.Name.Span), pkg.Settle, ""
			finding.Message = pkg.String() + " can resolve to other content at any time, and no lock settles it"
			if at := pkg.Name.Span; at.File != finding.Span.File || at.File.Position(at.Start).Line != at.File.Position(finding.Span.Start).Line {
				finding.Related = []engine.Note{{Span: pkg.Name.Span, Message: "asked for here"}}
			}
		case pkg.Version.Value == "":
			finding.Span, finding.Message = pkg.Name.Span, pkg.Name.Value+" is locked to no version"
		}
		finding.Message = pkg.Clauses.Cite("exact-pin", finding.Message)
		p.Report(finding)
	}
}
