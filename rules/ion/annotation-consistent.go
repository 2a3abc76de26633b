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
	for lock, base := range predecessors(p) {
		checkNamesKept(p, lock, base)
	}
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

// checkNamesKept reports a digest that the base had under another label, or in another set.
// One that only changes its version is for hash-stable.
func checkNamesKept(p *engine.Pass, lock, base *ion.Lock) {
	before, holders := map[string][]ion.Dep{}, map[string]int{}
	for _, dep := range base.Deps {
		before[dep.Publish.Value] = append(before[dep.Publish.Value], dep)
	}
	for _, dep := range lock.Deps {
		holders[dep.Publish.Value]++
	}
	anchors, anchorsBefore := anchorsOf(lock), anchorsOf(base)
	for _, dep := range lock.Deps {
		digest := dep.Publish.Value
		if len(before[digest]) != 1 || holders[digest] != 1 || ion.Bytes(digest) == nil {
			continue
		}
		old := before[digest][0]
		sameSet := dep.Set.Value == old.Set.Value || anchors[dep.Set.Value] == anchorsBefore[old.Set.Value]
		sameVersion := dep.Version.Value == old.Version.Value || dep.Edge() == old.Edge() && p.Running("hash-stable")
		if !sameSet || dep.Label.Value != old.Label.Value || !sameVersion {
			p.Report(engine.Finding{
				Span: dep.Publish.Span, Subject: dep.Edge(), Content: dep.Version.Value + digest,
				Message: fmt.Sprintf("%s %s has the publish digest that %s %s had at the base (lock-annotation-consistency)",
					dep.Edge(), dep.Version.Value, old.Edge(), old.Version.Value),
				Help: "the content is the same, so one of the two names is false; restore the entry, or write the lock again with ion",
			})
		}
	}
}
