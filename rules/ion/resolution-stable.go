package ion

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed resolution-stable.md
var resolutionStableDoc string

var resolutionStable = &engine.Rule{
	Code: "ION011", Name: "resolution-stable", Category: category, Severity: engine.Error, Needs: engine.NeedsBase,
	Summary: "The pins of an ion lock change only with its manifest or a snapshot.",
	Doc:     resolutionStableDoc,
	Run:     checkResolutionStable,
}

func checkResolutionStable(p *engine.Pass) {
	for lock, base := range predecessors(p) {
		intent, known := ion.Intent(p.Snapshot, lock)
		if before, knownBefore := ion.Intent(p.Base, base); !known || !knownBefore || intent != before || !sameSnapshots(lock, base) {
			continue
		}
		// No resolver wrote a lock that is broken: to mend one is no fault, and to break one is another rule's.
		if isResolved(p.Base, base) && isResolved(p.Snapshot, lock) {
			comparePins(p, lock, base)
		}
	}
}

// sameSnapshots looks at every set that both locks have, since a dep of one set may constrain those of another.
func sameSnapshots(lock, base *ion.Lock) bool {
	before := map[string]ion.Set{}
	for _, set := range base.Sets {
		before[set.Alias.Value] = set
	}
	return !slices.ContainsFunc(lock.Sets, func(set ion.Set) bool {
		old, known := before[set.Alias.Value]
		return known && (old.Snapshot.Value != set.Snapshot.Value || old.Anchor.Value != set.Anchor.Value)
	})
}

// isResolved reports whether a lock is ground, has an entry for every edge and answers its manifest.
func isResolved(s *engine.Snapshot, l *ion.Lock) bool {
	lock := ion.Tool.Load(s, l.File)
	dangles := func(edge model.Edge) bool { return len(edge.Targets) == 0 }
	return l.Invalid() == nil &&
		!slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool { return pkg.Floating || slices.ContainsFunc(pkg.Edges, dangles) }) &&
		!slices.ContainsFunc(lock.Manifests[0].Requirements, func(r model.Requirement) bool { return r.Fit != model.Met })
}

// comparePins need not look for deps that came or went, since each changes the edges of another.
func comparePins(p *engine.Pass, lock, base *ion.Lock) {
	before := map[string]ion.Dep{}
	for _, dep := range base.Deps {
		before[dep.Edge()] = dep
	}
	for _, dep := range lock.Deps {
		old, known := before[dep.Edge()]
		finding := engine.Finding{
			Subject: dep.Edge(), Content: dep.Publish.Value + resolvedEdges(dep),
			Help: "restore the entry, or resolve again with ion after changing the manifest or advancing the snapshot",
		}
		switch moved := dep.Version.Value != old.Version.Value; {
		case !known, moved != (dep.Publish.Value != old.Publish.Value): // one without the other is for hash-stable
			continue
		case moved:
			finding.Span, finding.Message = dep.Version.Span, fmt.Sprintf("%s has moved from %s to %s", dep.Edge(), old.Version.Value, dep.Version.Value)
		case resolvedEdges(dep) != resolvedEdges(old):
			finding.Span = dep.Label.Span
			finding.Message = fmt.Sprintf("%s requires [%s] in place of [%s]", dep.Edge(), resolvedEdges(dep), resolvedEdges(old))
		default:
			continue
		}
		finding.Message += ", although the manifest and the snapshots are those of the base (lock-recomputability)"
		p.Report(finding)
	}
}

// resolvedEdges leaves out the edges to fetch entries, which promotion adds.
func resolvedEdges(dep ion.Dep) string {
	var edges []string
	for _, edge := range dep.Requires {
		if !strings.HasPrefix(edge.Value, ion.FetchPrefix) {
			edges = append(edges, edge.Value)
		}
	}
	slices.Sort(edges)
	return strings.Join(edges, ", ")
}
