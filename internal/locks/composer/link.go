package composer

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// load reads a composer.lock and compares it with its composer.json. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "composer", Ecosystem: model.Composer, Relock: locks.In(f.Dir(), "composer update --minimal-changes")}
	m, _ := manifestParser.Get(s, s.Beside(f, manifestName))
	g := newGraph(file, m)
	for i := range g.entries {
		e := &g.entries[i]
		for _, link := range e.require {
			e.Edges = append(e.Edges, g.edge(link))
		}
		lock.Packages = append(lock.Packages, &e.Package)
	}
	if m == nil {
		return lock
	}
	compared := m.model()
	for i := range compared.Requirements {
		g.judge(&compared.Requirements[i], i >= len(m.require))
	}
	lock.Manifests, lock.Registries = []*model.Manifest{compared}, m.registries
	if file.contentHash.Value != "" { // the oldest locks have none
		lock.Stamps = []model.Stamp{{What: "content-hash", Recorded: file.contentHash, Actual: m.contentHash, Source: m.file.Whole()}}
	}
	lock.Tidy = file.pruned && !m.merged && file.contentHash.Value != ""
	return lock
}

// A graph finds the entries that answer to a name.
type graph struct {
	entries []entry
	// named has the entries by their own names and by those that they replace or provide.
	named    map[string][]*entry
	fromRoot map[string]bool
	// open says that the root may stand for more names than are known.
	open bool
	// dangling has the names that an edge asks for in vain.
	dangling map[string]bool
}

func newGraph(file *lockFile, m *manifest) *graph {
	g := &graph{
		entries: slices.Clone(file.entries), named: map[string][]*entry{},
		fromRoot: map[string]bool{}, open: m == nil || m.merged, dangling: map[string]bool{},
	}
	for i := range g.entries {
		e := &g.entries[i]
		g.named[e.Name.Value] = append(g.named[e.Name.Value], e)
		for _, name := range e.substitutes {
			g.named[name] = append(g.named[name], e)
		}
	}
	if m != nil {
		for _, name := range m.standsFor {
			g.fromRoot[name] = true
		}
	}
	return g
}

func (e *entry) satisfies(link model.Requirement) bool {
	return e.aliased || e.Name.Value != link.Name.Value || !violates(e.Version.Value, link.Wanted.Value)
}

func (g *graph) edge(link model.Requirement) model.Edge {
	edge := model.Edge{Name: link.Name, Kind: model.NeedsSome}
	candidates := g.named[link.Name.Value]
	for _, e := range candidates {
		if e.satisfies(link) {
			edge.Targets = append(edge.Targets, &e.Package)
		}
	}
	switch {
	case g.fromRoot[link.Name.Value], g.open && candidates == nil:
		edge.Kind = model.MayDangle
	case candidates == nil:
		g.dangling[link.Name.Value] = true
	case edge.Targets == nil:
		edge.Name.Value += " " + link.Wanted.Value
	}
	return edge
}

// judge does what `composer install` does, since a merge can leave the right hash on the wrong content.
func (g *graph) judge(r *model.Requirement, dev bool) {
	met := g.fromRoot[r.Name.Value] || g.dangling[r.Name.Value] // the edge is reported
	r.Fit = model.Absent
	for _, e := range g.named[r.Name.Value] {
		e.Root = true
		r.Fit, r.Locked = model.Unsatisfied, e.Version
		if e.dev && !dev {
			r.Locked.Value = "it only for development"
		} else if e.satisfies(*r) {
			met = true
		}
	}
	if met {
		r.Fit = model.Met
	}
}
