package ion

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed annotation-consistent.md
var annotationConsistentDoc string

var annotationConsistent = &engine.Rule{
	Code: "ION007", Name: "annotation-consistent", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-annotation-consistency"},
	Summary: "One digest in an ion lock has one name and one version.",
	Doc:     annotationConsistentDoc,
	Run:     checkAnnotationConsistent,
}

func checkAnnotationConsistent(p *engine.Pass) {
	// A publish is one signed transaction, so it has one version in every lock.
	type release struct{ label, publish string }
	everywhere := map[release]ion.Dep{}
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		checkAnchors(p, lock)
		here := map[string]ion.Dep{}
		for _, dep := range lock.Deps {
			digest := dep.Publish.Value
			if ion.Bytes(digest) == nil || dep.Version.Value == "" {
				continue
			}
			if first, repeated := here[digest]; repeated {
				reportTwoNames(p, dep, first)
				continue
			}
			here[digest] = dep
			key := release{dep.Label.Value, digest}
			if first, known := everywhere[key]; !known {
				everywhere[key] = dep
			} else if first.Version.Value != dep.Version.Value {
				reportTwoNames(p, dep, first)
			}
		}
	}
}

func reportTwoNames(p *engine.Pass, dep, first ion.Dep) {
	other := first.Edge() + " " + first.Version.Value
	p.Report(engine.Finding{
		Span: dep.Publish.Span, Subject: dep.Edge(), Facts: fact.Of(dep.Edge(), dep.Publish.Value),
		Message: fmt.Sprintf("%s %s has the publish digest of %s (lock-annotation-consistency)", dep.Edge(), dep.Version.Value, other),
		Help:    "one of the two is mislabelled; restore it from history, or write the lock again with ion",
		Related: []engine.Note{{Span: first.Publish.Span, Message: other}},
	})
}

func checkAnchors(p *engine.Pass, lock *ion.Lock) {
	seen := map[string]ion.Set{}
	for _, set := range lock.Sets {
		first, repeated := seen[set.Anchor.Value]
		if !repeated || ion.Bytes(set.Anchor.Value) == nil {
			seen[set.Anchor.Value] = set
			continue
		}
		p.Report(engine.Finding{
			Span: set.Anchor.Span, Subject: set.Alias.Value, Facts: fact.Of(set.Alias.Value, first.Alias.Value),
			Message: fmt.Sprintf("the aliases %s and %s name one set, as they have one anchor (lock-annotation-consistency)",
				first.Alias.Value, set.Alias.Value),
			Help:    "keep one alias for the set, in the manifest and in the lock",
			Related: []engine.Note{{Span: first.Anchor.Span, Message: "the anchor of " + first.Alias.Value}},
		})
	}
}
