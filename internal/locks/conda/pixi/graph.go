package pixi

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A graph is a lock with its edges resolved. Each environment is a root package, whose edges are
// the packages that it lists.
type graph struct {
	packages []*model.Package
	// prefixes holds what each environment installs, in the order of its platforms.
	prefixes map[string][]prefix

	located map[string][]*entry
	// broken holds the edges that dangle on some platform, whatever they find on the others.
	broken map[*model.Edge]bool
}

// A prefix is what one environment installs on one platform.
type prefix struct {
	subdir      model.Text
	conda, pypi map[string]*model.Package
	// provided holds conda packages by their names on PyPI.
	provided map[string]*model.Package
	// damaged says that it lists something with no entry, which could be any package.
	damaged bool
}

// link resolves the edges of a lock. Overridden are the PyPI names that may have been left out.
func link(l *lockFile, overridden map[string]bool) *graph {
	g := &graph{prefixes: map[string][]prefix{}, located: map[string][]*entry{}, broken: map[*model.Edge]bool{}}
	entries := slices.Clone(l.entries)
	for i := range entries {
		e := &entries[i]
		e.Edges = slices.DeleteFunc(slices.Clone(e.Edges), func(edge model.Edge) bool {
			return e.Ecosystem == model.PyPI && overridden[edge.Name.Value]
		})
		g.packages, g.located[e.location] = append(g.packages, &e.Package), append(g.located[e.location], e)
	}
	for _, e := range l.environments {
		root := &model.Package{Name: e.name, Source: model.Source{Kind: model.FromPath}, Root: true, Group: true}
		root.Name.Value = "environment " + e.name.Value
		for _, p := range e.platforms {
			g.prefixes[e.name.Value] = append(g.prefixes[e.name.Value], g.install(root, p))
		}
		g.packages = append(g.packages, root)
	}
	for i := range entries {
		e := &entries[i]
		for j := range e.Edges {
			if edge := &e.Edges[j]; g.broken[edge] {
				edge.Targets = nil
			} else if len(edge.Targets) == 0 {
				edge.Kind = model.MayDangle // no sound environment has the package
			}
		}
		for _, tool := range e.tools {
			e.Edges = append(e.Edges, g.edgeTo(tool))
		}
	}
	return g
}

func (g *graph) edgeTo(location model.Text) model.Edge {
	edge := model.Edge{Name: location, Kind: model.NeedsSome}
	for _, e := range g.located[location.Value] {
		edge.Targets = append(edge.Targets, &e.Package)
	}
	if release, ok := conda.ReleaseAt(location.Value); ok && edge.Targets == nil {
		edge.Name.Value = release.Name + " " + release.Version
	}
	return edge
}

// install gathers what a platform lists, and resolves the edges of those packages within it.
func (g *graph) install(root *model.Package, p platform) prefix {
	into := prefix{
		subdir: p.subdir, conda: make(map[string]*model.Package, len(p.locations)),
		pypi: map[string]*model.Package{}, provided: map[string]*model.Package{},
	}
	var installed []*entry
	for _, location := range p.locations {
		edge, variants := g.edgeTo(location), g.located[location.Value]
		if len(variants) == 0 {
			into.damaged = true
		} else if other := into.add(variants[0]); other != nil && other != edge.Targets[0] {
			edge.Name.Value, edge.Kind, edge.Targets = other.Name.Value, model.NeedsOne, append(edge.Targets, other)
		}
		if len(variants) == 1 { // which of several variants of a source package is meant is not worked out
			installed = append(installed, variants[0])
		}
		for _, variant := range variants {
			if variant.Name.Value != variants[0].Name.Value { // another output of the same recipe
				into.add(variant)
			}
		}
		root.Edges = append(root.Edges, edge)
	}
	for _, e := range installed {
		for i := range e.Edges {
			edge := &e.Edges[i]
			if target := into.find(e.Ecosystem, edge.Name.Value); target == nil {
				g.broken[edge] = g.broken[edge] || !into.damaged
			} else if !slices.Contains(edge.Targets, target) {
				edge.Targets = append(edge.Targets, target)
			}
		}
	}
	return into
}

// add installs a package, and returns the one of that name that was there already.
func (p prefix) add(e *entry) *model.Package {
	names := p.conda
	if e.Ecosystem == model.PyPI {
		names = p.pypi
	} else {
		p.provided[pep508.Name(e.Name.Value)] = &e.Package
	}
	for _, name := range e.provides {
		p.provided[name] = &e.Package
	}
	other := names[e.Name.Value]
	names[e.Name.Value] = &e.Package
	return other
}

func (p prefix) find(ecosystem model.Ecosystem, name string) *model.Package {
	if ecosystem != model.PyPI {
		return p.conda[name]
	}
	if pkg := p.pypi[name]; pkg != nil {
		return pkg
	}
	return p.provided[name]
}
