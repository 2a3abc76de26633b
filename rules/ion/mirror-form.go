package ion

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed mirror-form.md
var mirrorFormDoc string

var mirrorForm = &engine.Rule{
	Code: "ION005", Name: "mirror-form", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-set-mirrors"},
	Summary: "Every mirror of an ion set is a URL or `::`.",
	Doc:     mirrorFormDoc,
	Run:     checkMirrorForm,
}

// workspace is the mirror that stands for the repository itself.
const workspace = "::"

func checkMirrorForm(p *engine.Pass) {
	const help = `give a URL with its scheme, or "::" for a set in this repository`
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		for _, set := range lock.Sets {
			if len(set.Mirrors) == 0 && set.MirrorsKey.File != nil {
				p.Report(engine.Finding{
					Span: set.MirrorsKey, Severity: engine.Warning, Subject: set.Alias.Value, Help: help,
					Message: fmt.Sprintf("the set %s has no mirror to be fetched from (lock-set-mirrors)", set.Alias.Value),
				})
			}
			for _, mirror := range set.Mirrors {
				if mirror.Value != workspace && !ion.IsURL(mirror.Value) {
					p.Report(engine.Finding{
						Span: mirror.Span, Subject: set.Alias.Value, Facts: fact.Of(set.Alias.Value, mirror.Value), Help: help,
						Message: fmt.Sprintf("the mirror %q of the set %s is not a URL (lock-set-mirrors)", mirror.Value, set.Alias.Value),
					})
				}
			}
		}
	}
}
