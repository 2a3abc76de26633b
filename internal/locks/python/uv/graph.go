package uv

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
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
	// anew is the help for a faulty edge, with which uv cannot read the lock. refresh is that for a stray entry.
	anew, refresh string
}

// link resolves edges and finds the roots. The nodes are those of the packages, in order.
func (l *lockFile) link(nodes []*tree.Node, f *engine.File) error {
	k := linker{lockFile: l, exactly: sync.OnceValue(l.byIdentity)}
	k.anew, k.refresh = anewHelp(f), refreshHelp(f)
	l.needs = make(map[part][]part, len(nodes))
	for i, node := range nodes {
		l.packages[i].Discard = k.refresh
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
	if form := formOf(node.Get("source")); form != "" {
		p = &project{pkg: pkg, form: form, edges: map[slot][]model.Edge{}}
		k.projects = append(k.projects, p)
		if metadata := node.Get("metadata"); metadata != nil {
			p.records = append([]record{}, k.readRecords(metadata.Get("requires-dist"), "")...)
			groups := cmp.Or(metadata.Get("requires-dev"), metadata.Get("dependency-groups"))
			p.records, p.groups = append(p.records, k.readGroups(groups)...), keys(groups)
			p.extras = names(metadata.Get("provides-extras"))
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
	var needs []part
	for _, node := range list.Items() {
		if err := cmp.Or(node.Want(tree.Map), node.Get("name").Want(tree.String)); err != nil {
			return err
		}
		name := python.Name(node.Get("name").Text())
		edge := model.Edge{Name: name, Targets: k.index[name.Value], Help: k.anew}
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
		if node.Get("marker") == nil && len(edge.Targets) == 1 {
			needs = append(needs, part{pkg: edge.Targets[0]})
			for _, extra := range node.Get("extra").Items() {
				needs = append(needs, part{edge.Targets[0], python.Section{Extra: extra.Value()}})
			}
		}
	}
	if needs != nil {
		k.needs[part{pkg, section}] = needs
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
	if !slices.ContainsFunc(k.packages, listsNoFile) {
		return
	}
	var roots []part
	for at := range k.needs {
		if at.pkg.Root && at.pkg.Source.Kind == model.FromPath {
			roots = append(roots, at)
		}
	}
	needed := k.reach(roots, nil)
	for _, pkg := range k.packages {
		if listsNoFile(pkg) && !needed[pkg] {
			pkg.Source.Kind = model.FromParent
		}
	}
}

// reach returns the packages that some parts need under no marker, without passing through those pruned.
func (l *lockFile) reach(queue []part, pruned []string) map[*model.Package]bool {
	seen, reached := map[part]bool{}, map[*model.Package]bool{}
	for i := 0; i < len(queue); i++ {
		if at := queue[i]; !seen[at] && !slices.Contains(pruned, at.pkg.Name.Value) {
			seen[at], reached[at.pkg] = true, true
			queue = append(queue, l.needs[at]...)
		}
	}
	return reached
}
