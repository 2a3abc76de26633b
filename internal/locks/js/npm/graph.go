package npm

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// A graph is the installed tree, in which a dependency is found as Node finds it.
type graph struct {
	*lockFile
	nodes  []node
	byPath map[string]*node
	// folders has the content of each directory's node_modules.
	folders map[string]map[string]*node

	// overrides is nil if the manifest is not there to say which ranges still hold.
	overrides js.Overrides
	// major is the release of npm that the project asks for, or 0.
	major      int
	needsPeers bool
}

// A node is an entry, and what its dependents say of it.
type node struct {
	*entry
	pkg *model.Package
	// targets has the node for each of the entry's needs, or nil.
	targets []*node
	// sealed says that its parent's own tarball decides what it is: by a bundle or by a shrinkwrap.
	sealed bool
	// member says that it is the project or in its workspace. Of other folders that are linked to,
	// npm does not always lock the dependencies.
	member bool
	// linked says that a link leads to it.
	linked bool
	// asked says that something depends on it, aliased that this was by its real name, and byURL by its address.
	asked, aliased, byURL bool
}

func newGraph(file *lockFile) *graph {
	g := &graph{
		lockFile: file, nodes: make([]node, len(file.entries)),
		byPath: make(map[string]*node, len(file.entries)), folders: map[string]map[string]*node{},
	}
	packages := make([]model.Package, len(g.nodes)) // apart from the nodes, which they outlive
	for i := range g.nodes {
		n := &g.nodes[i]
		n.entry, n.pkg = &file.entries[i], &packages[i]
		g.byPath[n.path.Value] = n
		if !n.local() {
			dir := strings.TrimSuffix(strings.TrimSuffix(n.path.Value, modules+n.folder.Value), "/")
			if g.folders[dir] == nil {
				g.folders[dir] = map[string]*node{}
			}
			g.folders[dir][n.folder.Value] = n
		}
	}
	g.each(g.resolve)
	for i := range g.nodes {
		if n := &g.nodes[i]; n.link && g.byPath[n.resolved.Value] != nil {
			g.byPath[n.resolved.Value].linked = true
		}
		for j, target := range g.nodes[i].targets {
			target.ask(g.nodes[i].needs[j])
		}
	}
	return g
}

func (g *graph) each(visit func(*node)) {
	inParallel(len(g.nodes), func(i int) { visit(&g.nodes[i]) })
}

func (g *graph) resolve(n *node) {
	scopes := g.appendScopes(make([]map[string]*node, 0, 8), n.path.Value)
	n.targets = make([]*node, len(n.needs))
	for i, need := range n.needs {
		n.targets[i] = g.find(scopes, need.Name.Value)
	}
	n.sealed = n.bundled || g.underShrinkwrap(n.path.Value)
}

// appendScopes appends the node_modules that a directory sees, nearest first.
func (g *graph) appendScopes(scopes []map[string]*node, dir string) []map[string]*node {
	for ; ; dir = dir[:max(strings.LastIndexByte(dir, '/'), 0)] {
		if folder := g.folders[dir]; folder != nil {
			scopes = append(scopes, folder)
		}
		if dir == "" {
			return scopes
		}
	}
}

func (g *graph) find(scopes []map[string]*node, name string) *node {
	for _, scope := range scopes {
		if n := scope[name]; n != nil && n.link {
			return g.byPath[n.resolved.Value]
		} else if n != nil {
			return n
		}
	}
	return nil
}

func (g *graph) underShrinkwrap(dir string) bool {
	for at := strings.LastIndex(dir, "/"+modules); at >= 0; at = strings.LastIndex(dir, "/"+modules) {
		if dir = dir[:at]; g.byPath[dir] != nil && g.byPath[dir].shrinkwrapped {
			return true
		}
	}
	return false
}

// ask notes how a dependency that leads to the node, which may be nil, was written.
func (n *node) ask(d js.Dependency) {
	if n == nil {
		return
	}
	n.asked = true
	switch spec := js.ParseSpec(d.Spec.Value); {
	case spec.Kind == js.Tarball:
		n.byURL = true
	case spec.Kind != js.Release, n.name.Value == cmp.Or(spec.Alias, spec.Value):
		n.aliased = true
	}
}

func (n *node) target() *model.Package {
	if n == nil {
		return nil
	}
	return n.pkg
}

// packages makes a package of each entry but the links, which edges pass through.
func (g *graph) packages() []*model.Package {
	g.each(g.describe)
	g.each(g.connect)
	packages := make([]*model.Package, 0, len(g.nodes))
	for i := range g.nodes {
		if n := &g.nodes[i]; !n.link {
			packages = append(packages, n.pkg)
		}
	}
	return packages
}

func (g *graph) describe(n *node) {
	if n.link {
		return
	}
	pkg := n.pkg
	pkg.Name, pkg.Version, pkg.Identity, pkg.Binaries = n.folder, n.version, n.path.Value, n.binaries
	if n.local() {
		pkg.Name = model.Text{Value: cmp.Or(n.name.Value, n.path.Value, js.RootName), Span: n.path.Span}
		pkg.Source, pkg.Root = model.Source{Kind: model.FromPath, URL: n.path}, !n.extraneous
		return
	}
	if n.linked && n.version.Value == "" && n.resolved.Value == "" && n.integrity.Value == "" {
		// An override to a folder is recorded below the package that it is for, with nothing in it.
		pkg.Source = model.Source{Kind: model.FromPath, URL: n.path}
		return
	}
	// An entry can claim any name. That makes it an alias only if something asked for one.
	overridden := g.overrides[n.folder.Value] != nil
	free := n.aliased || n.byURL || n.sealed || overridden || g.overrides == nil || !n.asked
	if n.name.Value != "" && free {
		pkg.Name.Value = n.name.Value
	}
	direct := n.byURL || g.version < 2 && n.version.Value == "" && n.resolved.Value != "" ||
		overridden && !strings.Contains(n.resolved.Value, "/-/")
	js.Locate(pkg, n.resolved, digest.SRI(n.integrity), direct)
	if !free {
		js.ExpectRelease(pkg)
	}
	if n.bundled && n.integrity.Value == "" {
		pkg.Source.Kind, pkg.Floating = model.FromParent, false
	}
	if n.resolved.Value == "" && len(pkg.Artifacts) > 0 && n.name.Value != "" && n.name.Value != pkg.Name.Value {
		pkg.Artifacts[0].Mismatch = n.name.Value + " " + n.version.Value
	}
	// Version 1 has no edges to peers, nor from the project to its members.
	pkg.Root = pkg.Root || n.sealed || g.version < 2 && (n.peer || pkg.Source.Kind == model.FromPath)
}

func (g *graph) connect(n *node) {
	n.pkg.Edges = make([]model.Edge, 0, len(n.needs))
	optional := map[string]bool{}
	for i, need := range n.needs {
		if need.Section == js.Optional {
			optional[need.Name.Value] = true
		} else if optional[need.Name.Value] {
			continue // npm goes by the optional one
		}
		// A project's own ranges are held against its manifest.
		target := n.targets[i]
		checked := g.overrides != nil && !n.local() && need.Section != js.Peer && target != nil && !target.sealed &&
			!g.followed(need, target) && g.broken(n, need, target) == nil
		n.pkg.Edges = append(n.pkg.Edges, js.Edge(need, target.target(), g.edgeKind(n, need), checked))
	}
}

func (g *graph) edgeKind(n *node, need js.Dependency) model.EdgeKind {
	switch {
	case n.sealed, n.extraneous, n.loose[need.Name.Value] && !n.local(),
		n.local() && !n.member, need.Section == js.Dev && !n.local(),
		g.version < 2 && n.pkg.Source.Kind == model.FromPath,
		need.Section == js.Peer && (need.Optional || !g.needsPeers):
		return model.MayDangle
	case need.Optional:
		return model.PerPlatform
	}
	return model.NeedsOne
}
