package deno

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// maxAlike bounds the specifiers of one package that are tried for a range which the lock does not spell.
const maxAlike = 64

// A graph finds the entries of a lock.
type graph struct {
	*lockFile
	byKey map[string]*model.Package
	// releases has up to two entries of each npm package, which is enough to show that its name alone is ambiguous.
	releases map[string][]*model.Package
	// resolved has the resolutions by [specifier.key], and alike by [specifier.id].
	resolved map[string]*resolution
	alike    map[string][]*resolution
}

func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	file, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "deno", Ecosystem: model.Deno, Relock: locks.In(f.Dir(), relock)}
	g := &graph{
		lockFile: file, byKey: map[string]*model.Package{}, releases: map[string][]*model.Package{},
		resolved: map[string]*resolution{}, alike: map[string][]*resolution{},
	}
	entries := slices.Clone(file.entries)
	for i := range entries {
		e := &entries[i]
		g.byKey[e.key], lock.Packages = &e.Package, append(lock.Packages, &e.Package)
		if e.registry == "npm:" && len(g.releases[e.Name.Value]) < 2 {
			g.releases[e.Name.Value] = append(g.releases[e.Name.Value], &e.Package)
		}
	}
	lock.Packages = append(lock.Packages, g.root(f))
	for i := range entries {
		g.link(&entries[i])
	}
	lock.Manifests = g.compare(s, f.Dir())
	return lock
}

// root indexes the specifiers, and returns the group that needs the entry of each.
func (g *graph) root(f *engine.File) *model.Package {
	root := &model.Package{Name: model.Text{Value: js.RootName, Span: f.Span(0, 0)}, Root: true, Group: true, Source: model.Source{Kind: model.FromPath}}
	for i := range g.resolutions {
		r := &g.resolutions[i]
		if g.resolved[r.key()] = r; len(g.alike[r.id()]) < maxAlike {
			g.alike[r.id()] = append(g.alike[r.id()], r)
		}
		root.Edges = append(root.Edges, model.Edge{Name: model.Text{Value: r.target, Span: r.name.Span}, Targets: g.at(r.target)})
	}
	return root
}

func (g *graph) at(key string) []*model.Package {
	if pkg := g.byKey[key]; pkg != nil {
		return []*model.Package{pkg}
	}
	return nil
}

func (g *graph) link(e *entry) {
	for i, name := range slices.Concat(e.needs, e.mayNeed) {
		edge := model.Edge{Name: name}
		if e.registry == "npm:" {
			edge.Targets = g.npmTargets(name.Value)
		} else if r := g.resolutionOf(name); r != nil {
			edge.Targets, edge.Kind = g.at(r.target), model.MayDangle // the specifier's own edge shows a missing entry
		}
		if i >= len(e.needs) || e.registry == "jsr:" && g.version < 4 { // those locks also list what nothing imports
			edge.Kind = model.MayDangle
		}
		e.Edges = append(e.Edges, edge)
	}
}

// npmTargets follows NAME, NAME@VERSION or ALIAS@npm:NAME@VERSION.
func (g *graph) npmTargets(edge string) []*model.Package {
	name, release := js.SplitDescriptor(edge)
	switch {
	case release == "":
		return g.releases[name]
	case strings.HasPrefix(release, "npm:"):
		return g.at(release)
	}
	return g.at("npm:" + edge)
}

// resolutionOf follows the edge of a JSR package: a specifier, without its range if there is no other of that name.
func (g *graph) resolutionOf(edge model.Text) *resolution {
	s, _ := parseSpecifier(edge)
	if alike := g.alike[s.id()]; s.wanted.Value == "" && len(alike) > 0 {
		return alike[0]
	}
	return g.resolved[s.key()]
}
