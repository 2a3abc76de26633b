package lock

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed duplicate-pin.md
var duplicatePinDoc string

var duplicatePin = &engine.Rule{
	Code: "LCK005", Name: "duplicate-pin", Category: category, Severity: engine.Error,
	Summary: "No lock holds one package twice.",
	Doc:     duplicatePinDoc,
	Run:     checkDuplicatePin,
}

func checkDuplicatePin(p *engine.Pass) {
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		seen := make(map[string]*model.Package, len(lock.Packages))
		for _, pkg := range lock.Packages {
			first, repeated := seen[pkg.Identity]
			if !repeated || pkg.Identity == "" {
				seen[pkg.Identity] = pkg
				continue
			}
			message := pkg.String() + " is locked twice"
			if first.Version.Value != pkg.Version.Value {
				message = fmt.Sprintf("%s is locked twice, to %s and to %s", pkg.Name.Value, first.Version.Value, pkg.Version.Value)
			}
			p.Report(engine.Finding{
				Span: pkg.Name.Span, Subject: pkg.Name.Value, Message: message,
				Help:    "remove one of the two entries, then " + lock.RelockHelp(),
				Related: []engine.Note{{Span: first.Name.Span, Message: "first locked here"}},
			})
		}
	}
}
