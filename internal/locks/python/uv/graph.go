package uv

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A linker resolves the edges of a lock.
type linker struct {
	*lockFile
	// exactly holds entries by identity, and by name and version.
	exactly func() map[string][]*model.Package
	// always has the targets of each package's edges that carry no marker. It is nil if no entry is without files.
	always map[*model.Package][]*model.Package
}

// link resolves edges and finds the roots. The nodes are those of the packages, in order.
func (l *lockFile) link(nodes []*tree.Node) error {
	k := linker{lockFile: l, exactly: sync.OnceValue(l.byIdentity)}
	if slices.ContainsFunc(l.packages, listsNoFile) {
		k.always = make(map[*model.Package][]*model.Package, len(nodes))
	}
	for i, node := range nodes {
		if err := k.linkEntry(l.packages[i], node); err != nil {
			return err
		}
	}
	k.markRoots()
	k.excuseUninstallable()
	return nil
}

func (l *lockFile) byIdentity() map[string][]*model.Package {
	index := make(map[string][]*model.Package, 2*len(l.packages))
	for _, pkg := range l.packages {
		for _, key := range []string{pkg.Identity, pkg.Name.Value + " " + pkg.Version.Value} {
			index[key] = append(index[key], pkg)
		}
	}
	return index
}

func listsNoFile(pkg *model.Package) bool {
	return pkg.Source.Kind == model.FromRegistry && len(pkg.Artifacts) == 0
}

func (k linker) linkEntry(pkg *model.Package, node *tree.Node) error {
	var p *project
	if source := node.Get("source"); cmp.Or(source.Get("editable"), source.Get("virtual"), source.Get("directory")) != nil {
		p = &project{pkg: pkg, edges: map[slot][]model.Edge{}}
		k.projects = append(k.projects, p)
		if metadata := node.Get("metadata"); metadata != nil {
			p.records = append([]record{}, k.readRecords(metadata.Get("requires-dist"), "")...)
			p.records = append(p.records, k.readGroups(cmp.Or(metadata.Get("requires-dev"), metadata.Get("dependency-groups")))...)
		}
	}
	extras, groups := node.Get("optional-dependencies"), cmp.Or(node.Get("dev-dependencies"), node.Get("dependency-groups"))
	err := cmp.Or(extras.Want(tree.Map), groups.Want(tree.Map), k.addEdges(pkg, p, node.Get("dependencies"), python.Section{}))
	for _, extra := range extras.Members() {
		err = cmp.Or(err, k.addEdges(pkg, p, extra, python.Section{Extra: pep508.Name(extra.Key().Value)}))
	}
	for _, group := range groups.Members() {
		err = cmp.Or(err, k.addEdges(pkg, p, group, python.Section{Group: pep508.Name(group.Key().Value)}))
	}
	return err
}

func (k linker) addEdges(pkg *model.Package, p *project, list *tree.Node, section python.Section) error {
	pkg.Edges = slices.Grow(pkg.Edges, len(list.Items()))
	for _, node := range list.Items() {
		if err := cmp.Or(node.Want(tree.Map), node.Get("name").Want(tree.String)); err != nil {
			return err
		}
		name := python.Name(node.Get("name").Text())
		edge := model.Edge{Name: name, Targets: k.index[name.Value]}
		if version := node.Get("version"); version != nil {
			edge.Name.Value += " " + version.Value()
			edge.Targets = k.exactly()[identity(node)]
		} else if node.Get("source") != nil && len(edge.Targets) > 1 {
			edge.Targets = k.exactly()[identity(node)]
		}
		edge.Name.Span = edge.Name.Span.Or(node.Span())
		pkg.Edges = append(pkg.Edges, edge)
		if p != nil {
			p.edges[slot{section, name.Value}] = append(p.edges[slot{section, name.Value}], edge)
		}
		if k.always != nil && node.Get("marker") == nil && len(edge.Targets) == 1 {
			k.always[pkg] = append(k.always[pkg], edge.Targets[0])
		}
	}
	return list.Want(tree.List)
}

func (k linker) markRoots() {
	wanted := map[string]bool{}
	for _, member := range k.members {
		wanted[member.Value] = true
	}
	for _, r := range k.top.records {
		wanted[r.Name.Value] = true
	}
	for _, pkg := range k.packages {
		pkg.Root = wanted[pkg.Name.Value]
	}
	for _, p := range k.projects {
		p.pkg.Root = p.pkg.Root || path.Clean(p.pkg.Source.URL.Value) == "."
	}
}

// excuseUninstallable finds the entries that list no file because uv dropped every wheel that
// their markers rule out. Nothing can be downloaded for them, so nothing lacks a hash.
func (k linker) excuseUninstallable() {
	needed := make(map[*model.Package]bool, len(k.always))
	var queue []*model.Package
	for _, p := range k.projects {
		if p.pkg.Root {
			queue = append(queue, p.pkg)
		}
	}
	for i := 0; i < len(queue); i++ {
		if !needed[queue[i]] {
			needed[queue[i]] = true
			queue = append(queue, k.always[queue[i]]...)
		}
	}
	for _, pkg := range k.packages {
		if listsNoFile(pkg) && !needed[pkg] {
			pkg.Source.Kind = model.FromParent
		}
	}
}
