package ion

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed set-referenced.md
var setReferencedDoc string

var setReferenced = &engine.Rule{
	Code: "ION004", Name: "set-referenced", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-set-referenced"},
	Summary: "An ion lock declares exactly the sets that its deps come from.",
	Doc:     setReferencedDoc,
	Run:     checkSetReferenced,
}

func checkSetReferenced(p *engine.Pass) {
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		declared, used := map[string]bool{}, map[string]bool{}
		for _, set := range lock.Sets {
			declared[set.Alias.Value] = true
		}
		for _, dep := range lock.Deps {
			alias := dep.Set.Value
			if !declared[alias] && !used[alias] {
				p.Report(engine.Finding{
					Span: dep.Set.Span, Subject: alias,
					Message: fmt.Sprintf("%s comes from the set %s, which the lock does not declare (lock-set-referenced)", dep.Edge(), alias),
					Help:    "restore the set's table from history, or write the lock again with ion",
				})
			}
			used[alias] = true
		}
		for _, set := range lock.Sets {
			if alias := set.Alias; !used[alias.Value] {
				p.Report(engine.Finding{
					Span: alias.Span, Subject: alias.Value,
					Message: fmt.Sprintf("no dep comes from the set %s (lock-set-referenced)", alias.Value),
					Help:    "remove the set's table, or restore its deps from history",
				})
			}
		}
	}
}
