package bun

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// link makes the packages, the projects first and in their order, and resolves their edges.
func (g *graph) link() {
	projects := map[string]*model.Package{}
	var entries []*entry
	add := func(e *entry) *model.Package {
		pkg := new(e.Package)
		entries, g.lock.Packages = append(entries, e), append(g.lock.Packages, pkg)
		return pkg
	}
	for i := range g.projects {
		projects["./"+g.projects[i].key.Value] = add(&g.projects[i])
	}
	for i := range g.entries {
		if e := &g.entries[i]; e.workspace != "" {
			g.installed[e.key.Value] = projects[e.workspace]
		} else {
			g.installed[e.key.Value] = add(e)
		}
	}
	aliases := g.aliases(entries)
	for i, pkg := range g.lock.Packages {
		e := entries[i]
		if _, folder := splitChain(e.key.Value); pkg.Source.Kind == model.FromRegistry && !strings.EqualFold(folder, pkg.Name.Value) &&
			!e.bundled && g.overrides[folder] == nil && !aliases[folder+" "+pkg.Name.Value] {
			disown(pkg, folder)
		}
		for _, need := range e.needs {
			pkg.Edges = append(pkg.Edges, js.Edge(need, g.find(e, need.Name.Value), e.edgeKind(need), false))
		}
	}
}

// aliases returns each "name real-name" that something asks for, or that a catalog offers.
func (g *graph) aliases(entries []*entry) map[string]bool {
	aliases := map[string]bool{}
	for _, e := range entries {
		for _, need := range e.needs {
			if spec := (js.Catalogs{g.document}).Expand(need).Spec.Value; strings.HasPrefix(spec, "npm:") {
				name, _ := js.SplitDescriptor(spec[len("npm:"):])
				aliases[need.Name.Value+" "+name] = true
			}
		}
	}
	return aliases
}

// disown names a package as it is installed, and notes that it downloads another.
func disown(pkg *model.Package, folder string) {
	artifact := model.Artifact{Mismatch: pkg.String()}
	if len(pkg.Artifacts) > 0 {
		artifact.Hashes = pkg.Artifacts[0].Hashes
	}
	pkg.Name.Value, pkg.Artifacts = folder, []model.Artifact{artifact}
}

func (e *entry) edgeKind(need js.Dependency) model.EdgeKind {
	switch {
	case need.Section == js.Peer, e.bundled, strings.HasPrefix(e.Source.URL.Value, "link:"), need.Section == js.Dev && !e.Root:
		return model.MayDangle
	case need.Optional:
		return model.PerPlatform
	}
	return model.NeedsOne
}

// find looks for a dependency below an entry, then below each that it is installed under.
func (g *graph) find(from *entry, name string) *model.Package {
	chain := from.key.Value
	if from.Root && chain != "" {
		chain = from.Name.Value[:min(len(from.Name.Value), maxKey)]
	}
	for chain != "" {
		if pkg, found := g.installed[chain+"/"+name]; found {
			return pkg
		}
		chain, _ = splitChain(chain)
	}
	return g.installed[name]
}

// splitChain cuts the last name off a key. A scope is no step by itself.
func splitChain(chain string) (parent, name string) {
	at := strings.LastIndexByte(chain, '/')
	if before := strings.LastIndexByte(chain[:max(at, 0)], '/'); at > 0 && chain[before+1] == '@' {
		at = before
	}
	return chain[:max(at, 0)], chain[at+1:]
}
