package ion

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed charter-monotonic.md
var charterMonotonicDoc string

var charterMonotonic = &engine.Rule{
	Code: "ION009", Name: "charter-monotonic", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-set-charter-head"},
	Summary: "An ion lock keeps its anchors and its promoted pins, and no charter goes back.",
	Doc:     charterMonotonicDoc,
	Needs:   engine.NeedsBase,
	Run:     checkCharterMonotonic,
}

func checkCharterMonotonic(p *engine.Pass) {
	moved := predecessors(p)
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		file := baseFile(p, lock)
		if file == nil && moved[lock] != nil {
			file = moved[lock].File
		}
		if file == nil {
			continue
		}
		base, err := ion.Parser.Peek(file)
		if err == nil {
			compareSets(p, lock, base)
			compareFetches(p, lock, base)
		} else if problem, ok := errors.AsType[*engine.Problem](err); !ok || problem.Kind != engine.Unsupported {
			// A lock of another schema has nothing to compare, but a damaged one may have.
			p.Report(engine.Finding{
				Span: lock.File.Whole(), Severity: engine.Unknown, Subject: lock.File.Path,
				Message: fmt.Sprintf("the lock cannot be compared with that of the base revision: %v", err),
			})
		}
	}
}

func compareSets(p *engine.Pass, lock, base *ion.Lock) {
	byAlias, byAnchor := map[string]ion.Set{}, map[string]ion.Set{}
	for _, set := range base.Sets {
		if ion.Bytes(set.Anchor.Value) != nil {
			byAlias[set.Alias.Value], byAnchor[set.Anchor.Value] = set, set
		}
	}
	for _, set := range lock.Sets {
		alias, anchor := set.Alias.Value, set.Anchor.Value
		if old, known := byAlias[alias]; known && old.Anchor.Value != anchor && ion.Bytes(anchor) != nil {
			p.Report(engine.Finding{
				Span: set.Anchor.Span, Subject: alias, Content: anchor,
				Message: fmt.Sprintf("the anchor of the set %s was %s, so this is another set (lock-set-anchor)", alias, old.Anchor.Value),
				Help:    "restore the anchor or, if another set is meant, give it another alias",
			})
			continue
		}
		// The anchor is the set's identity, so a new alias hides nothing.
		if head := byAnchor[anchor].CharterHead.Value; set.CharterHead.Value != head && head != anchor && ion.Bytes(head) != nil {
			checkSuccession(p, set, head, base.File.Path)
		}
	}
}

// checkSuccession reports a set whose charter has left a successor for one that came before it.
func checkSuccession(p *engine.Pass, set ion.Set, head, path string) {
	finding := engine.Finding{
		Span: set.CharterHead.Span, Subject: set.Alias.Value, Content: head,
		Help: "restore charter_head, and find out which mirror served the older chain",
	}
	where := "the anchor"
	if set.CharterHead.Value != set.Anchor.Value {
		earlier, err := cameFirst(p, set, head, path)
		if where = "an earlier one"; err != nil {
			finding.Severity, finding.Help = engine.Unknown, ""
			finding.Message = fmt.Sprintf("the charter of the set %s has changed, and may have gone back: %v", set.Alias.Value, err)
			p.Report(finding)
		}
		if !earlier {
			return
		}
	}
	finding.Message = fmt.Sprintf("the charter of the set %s had advanced to %s, and is back at %s (lock-set-charter-head)", set.Alias.Value, head, where)
	p.Report(finding)
}

// cameFirst reports whether the lock's history has a set's head before it has another. Only the first
// sight of each counts, so that undoing a rollback is none.
func cameFirst(p *engine.Pass, set ion.Set, other, path string) (bool, error) {
	var gap error
	for file, err := range p.Base.Versions(p.Context, path) {
		lock, unreadable := ion.Parser.Peek(file)
		if gap = cmp.Or(gap, err); unreadable != nil {
			continue
		}
		for _, old := range lock.Sets {
			switch head := old.CharterHead.Value; {
			case old.Anchor.Value != set.Anchor.Value:
			case head == set.CharterHead.Value:
				return true, nil
			case head == other:
				return false, gap
			}
		}
	}
	return false, gap
}

func compareFetches(p *engine.Pass, lock, base *ion.Lock) {
	names, digests, required := map[string]bool{}, map[string]bool{}, lock.Required()
	for _, fetch := range lock.Fetches {
		names[fetch.Edge()], digests[fetch.Digest.Value] = true, true
	}
	vanished := map[string]ion.Fetch{}
	for _, fetch := range base.Fetches {
		dangles := required[fetch.Edge()] && p.Running("closure-complete")
		if !names[fetch.Edge()] && !digests[fetch.Digest.Value] && !dangles {
			vanished[fetch.Edge()] = fetch
		}
	}
	byPublish := map[string]ion.Dep{}
	for _, dep := range lock.Deps {
		byPublish[dep.Publish.Value] = dep
	}
	for _, old := range base.Deps {
		dep, unchanged := byPublish[old.Publish.Value]
		for _, edge := range old.Requires {
			if fetch, gone := vanished[edge.Value]; gone && unchanged {
				delete(vanished, edge.Value)
				p.Report(engine.Finding{
					Span: dep.Label.Span, Subject: edge.Value, Content: fetch.Digest.Value,
					Message: fmt.Sprintf("%s is gone, although %s required it and has not changed (lock-fetch-liveness)", edge.Value, dep.Edge()),
					Help:    fmt.Sprintf("restore it with `lockcheck ion promote`: its URL was %s, and its digest %s", fetch.URL.Value, fetch.Digest.Value),
				})
			}
		}
	}
}
