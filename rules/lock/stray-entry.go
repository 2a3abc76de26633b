package lock

import (
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed stray-entry.md
var strayEntryDoc string

var strayEntry = &engine.Rule{
	Code: "LCK010", Name: "stray-entry", Category: category, Severity: engine.Warning,
	Aliases: []string{"lock-dep-liveness", "lock-fetch-liveness"},
	Summary: "Something depends on every entry of a lock.",
	Doc:     strayEntryDoc,
	Run:     checkStrayEntry,
}

func checkStrayEntry(p *engine.Pass) {
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		// The entries that were made for other requirements are no second fault.
		if !lock.Tidy || lock.Mandate == nil && lock.Drifted() {
			continue
		}
		for _, pkg := range strays(lock, p.Running("closure-complete")) {
			finding := engine.Finding{
				Span: pkg.Name.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, origin(pkg)),
				Message: pkg.Clauses.Cite("stray-entry", "nothing depends on "+pkg.String()),
			}
			finding.Help, finding.Cause = remedy(lock, pkg.Discard)
			if lock.Mandate != nil {
				finding.Severity = engine.Error
				finding.Message = pkg.String() + " is in a closed lock, but none of its inputs names it"
				finding.Help = "name it in an input if it is needed, and " + lock.RelockHelp()
			}
			p.Report(finding)
		}
	}
}

// strays returns the entries that no root reaches. A missing entry cuts off all that it depended
// on, so if that is reported elsewhere, nothing can be called stray.
func strays(lock *model.Lock, gapsReported bool) []*model.Package {
	reached := make(map[*model.Package]bool, len(lock.Packages))
	queue := slices.DeleteFunc(slices.Clone(lock.Packages), func(pkg *model.Package) bool { return !pkg.Root })
	for i := 0; i < len(queue); i++ {
		if reached[queue[i]] {
			continue
		}
		reached[queue[i]] = true
		for _, edge := range queue[i].Edges {
			if edge.Dangles() && gapsReported {
				return nil
			}
			queue = append(queue, edge.Targets...)
		}
	}
	return slices.DeleteFunc(slices.Clone(lock.Packages), func(pkg *model.Package) bool { return reached[pkg] })
}
