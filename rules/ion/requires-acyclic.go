package ion

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed requires-acyclic.md
var requiresAcyclicDoc string

var requiresAcyclic = &engine.Rule{
	Code: "ION006", Name: "requires-acyclic", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-requires-acyclic"},
	Summary: "No dep of an ion lock requires itself, directly or not.",
	Doc:     requiresAcyclicDoc,
	Run:     checkRequiresAcyclic,
}

func checkRequiresAcyclic(p *engine.Pass) {
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		for _, c := range cycles(lock.Deps) {
			p.Report(engine.Finding{
				Span: c.closing.Span, Subject: slices.Min(c.members), Facts: c.members,
				Message: "deps require each other in a cycle: " + strings.Join(c.members, " → ") + " → " + c.members[0] + " (lock-requires-acyclic)",
				Help:    "no order can build these; pick versions that do not need each other, and write the lock again with ion",
			})
		}
	}
}

// A cycle is a path of deps, and the edge that leads from the last back to the first.
type cycle struct {
	members []string
	closing model.Text
}

// cycles returns cycles that share no dep, so that all of them together are no longer than the
// lock. It searches depth first, with a stack of its own since a chain may be of any length.
func cycles(deps []ion.Dep) []cycle {
	type step struct {
		name    string
		pending []model.Text
	}
	unvisited := make(map[string][]model.Text, len(deps))
	for _, dep := range deps {
		unvisited[dep.Edge()] = dep.Requires
	}
	var (
		found []cycle
		path  []step
		depth = map[string]int{} // of each dep on the path
	)
	enter := func(name string) {
		if edges, ok := unvisited[name]; ok {
			delete(unvisited, name)
			depth[name] = len(path)
			path = append(path, step{name, edges})
		}
	}
	leave := func(from int) (names []string) {
		for _, s := range path[from:] {
			delete(depth, s.name)
			names = append(names, s.name)
		}
		path = path[:from]
		return names
	}
	for _, dep := range deps {
		for enter(dep.Edge()); len(path) > 0; {
			top := &path[len(path)-1]
			if len(top.pending) == 0 {
				leave(len(path) - 1)
				continue
			}
			edge := top.pending[0]
			top.pending = top.pending[1:]
			if from, closes := depth[edge.Value]; closes {
				found = append(found, cycle{leave(from), edge})
			} else {
				enter(edge.Value)
			}
		}
	}
	return found
}
