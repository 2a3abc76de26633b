// Package pnpm reads pnpm-lock.yaml, versions 6 and 9, and pnpm-workspace.yaml.
package pnpm

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const oldestVersion, newestVersion = 6, 9

// repairHelp is for what a plain install takes to be up to date.
func repairHelp(lock *engine.File) string {
	return locks.Run(lock.Dir(), "pnpm install --fix-lockfile --lockfile-only")
}

// A document is one graph. A file may have one for pnpm itself and its plugins before the project's.
type document struct {
	root      *tree.Node
	importers []importer
	packages  []*model.Package
	// installed has the package for each key that an edge can name.
	installed map[string]*model.Package
	// prefix starts the key of each release: version 6 has a slash there.
	prefix string
}

// An importer is the lock's record of one project.
type importer struct {
	dir     model.Text
	node    *tree.Node
	records []js.Record
}

// The graph depends on no other file, so it is linked as it is parsed.
var lockParser = &engine.Parser[[]*document]{Interim: true, Parse: parseLock}

func parseLock(r *engine.Reading) ([]*document, error) {
	roots, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, err
	}
	if len(roots) == 0 {
		return nil, r.Errorf(0, 0, "the file is empty")
	}
	documents := make([]*document, len(roots))
	for i, root := range roots {
		documents[i] = &document{root: root, installed: map[string]*model.Package{}}
		if err := documents[i].read(r); err != nil {
			return nil, cmp.Or(format.Damage(r), err)
		}
	}
	return documents, nil
}

func (d *document) read(r *engine.Reading) error {
	version := d.root.Get("lockfileVersion")
	switch number, err := strconv.ParseFloat(version.Value(), 64); {
	case err != nil:
		return engine.Problemf(version.Span().Or(r.File.Whole()), "lockfileVersion is missing, or is not a number")
	case number >= newestVersion+1:
		r.Newer(version.Span())
	case number < oldestVersion:
		problem := engine.UnknownVersion(version.Span())
		problem.Help = locks.Run(r.File.Dir(), "pnpm install") + " with pnpm 8 or later, or exclude the path"
		return problem
	case number < oldestVersion+1:
		d.prefix = "/"
	}
	if err := cmp.Or(wantMaps(d.root, "importers", "packages", "snapshots"), d.readPackages()); err != nil {
		return err
	}
	if d.root.Get("importers") == nil { // version 6 for a single project
		return d.readImporter(model.Text{Value: ".", Span: version.Key().Span}, d.root)
	}
	for _, node := range d.root.Get("importers").Members() {
		if err := d.readImporter(node.Key(), node); err != nil {
			return err
		}
	}
	return nil
}

// wantMaps checks that some members of a node are maps, if they have a value.
func wantMaps(node *tree.Node, keys ...string) error {
	for _, key := range keys {
		if member := node.Get(key); member.Kind() > tree.Null && member.Kind() != tree.Map {
			return member.Want(tree.Map)
		}
	}
	if node.Kind() == tree.Null {
		return nil
	}
	return node.Want(tree.Map)
}

func (d *document) readPackages() error {
	entries := d.root.Get("packages").Members()
	byKey := make(map[string]*model.Package, len(entries))
	for _, node := range entries {
		pkg, err := readPackage(node, d.prefix)
		if err != nil {
			return err
		}
		d.packages, byKey[node.Key().Value] = append(d.packages, pkg), pkg
	}
	// A snapshot is a package with one choice of peers. Version 6 has no other entries.
	snapshots := entries
	if d.prefix == "" {
		snapshots = d.root.Get("snapshots").Members()
	}
	for _, node := range snapshots {
		key := node.Key().Value
		d.installed[key] = cmp.Or(byKey[key], byKey[withoutPeers(key)])
	}
	for _, node := range snapshots {
		if err := wantMaps(node, "dependencies", "optionalDependencies"); err != nil {
			return err
		}
		if pkg := d.installed[node.Key().Value]; pkg != nil {
			for _, section := range []string{"dependencies", "optionalDependencies"} {
				for _, line := range node.Get(section).Members() {
					pkg.Edges = append(pkg.Edges, d.edge(line.Key(), line.Value()))
				}
			}
		}
	}
	return nil
}

// withoutPeers cuts the peers and the patch, each in parentheses, off the end of a key.
func withoutPeers(key string) string {
	depth := 0
	for i := len(key) - 1; i >= 0; i-- {
		switch {
		case key[i] == ')':
			depth++
		case depth == 0:
			return key[:i+1]
		case key[i] == '(':
			depth--
		}
	}
	return key
}

// edge resolves a reference, which is a link, a version, or the whole key of another package.
func (d *document) edge(name model.Text, reference string) model.Edge {
	if strings.HasPrefix(reference, "link:") {
		return model.Edge{Name: name, Kind: model.MayDangle}
	}
	if target := cmp.Or(d.installed[d.prefix+name.Value+"@"+reference], d.installed[reference]); target != nil {
		return model.Edge{Name: name, Targets: []*model.Package{target}}
	}
	name.Value += "@" + reference
	return model.Edge{Name: name, Help: repairHelp(name.Span.File)}
}

// target returns the package that an edge leads to, or nil.
func target(edge model.Edge) *model.Package { return cmp.Or(edge.Targets...) }

func readPackage(node *tree.Node, prefix string) (*model.Package, error) {
	if err := wantMaps(node, "resolution"); err != nil {
		return nil, err
	}
	key, resolution := node.Key(), node.Get("resolution")
	prefixed := strings.HasPrefix(key.Value, prefix)
	name, reference := js.SplitText(key.Slice(len(key.Value)-len(strings.TrimPrefix(key.Value, prefix)), len(key.Value)))
	reference = reference.Slice(0, len(withoutPeers(reference.Value)))
	registry, reference := cutRegistry(reference)
	name.Value = cmp.Or(node.Get("name").Value(), name.Value)
	pkg := &model.Package{Name: name, Version: cmp.Or(node.Get("version").Text(), reference)}
	hashes := digest.SRI(resolution.Get("integrity").Text())
	switch kind := resolution.Get("type").Value(); kind {
	case "":
		// pnpm knows the address of JSR's registry without being told.
		direct := !prefixed || js.ParseSpec(reference.Value).Kind == js.Tarball || strings.HasPrefix(name.Value, "@jsr/")
		js.Locate(pkg, resolution.Get("tarball").Text(), hashes, direct)
		pkg.Source.Implied, pkg.Source.Registry = pkg.Source.URL.Value == "", registry
	case "directory":
		pkg.Source, pkg.Version = model.Source{Kind: model.FromPath, URL: resolution.Get("directory").Text()}, node.Get("version").Text()
	case "git":
		pkg.Source = model.Source{Kind: model.FromVCS, URL: resolution.Get("repo").Text(), Revision: resolution.Get("commit").Text()}
	case "binary":
		pkg.Source.Kind, pkg.Artifacts = model.FromURL, []model.Artifact{download(resolution)}
	case "variations":
		pkg.Source.Kind = model.FromURL
		for _, variant := range resolution.Get("variants").Items() {
			pkg.Artifacts = append(pkg.Artifacts, download(variant.Get("resolution")))
		}
	default:
		pkg.Source.Kind = model.FromPlugin
	}
	if prefixed && js.IsExact(reference.Value) {
		js.ExpectRelease(pkg)
	}
	return pkg, nil
}

// cutRegistry splits "corp:1.1.0", which is a release in a named registry.
func cutRegistry(reference model.Text) (registry string, rest model.Text) {
	name, version, _ := reference.Cut(":")
	if !js.IsExact(version.Value) || name.Value == "runtime" || js.ParseSpec(reference.Value).Kind != js.Protocol {
		return "", reference
	}
	return name.Value, version
}

// download reads one build of a runtime.
func download(resolution *tree.Node) model.Artifact {
	address := cmp.Or(resolution.Get("url"), resolution.Get("tarball")).Text()
	return model.Artifact{ID: path.Base(address.Value), URL: address, Hashes: digest.SRI(resolution.Get("integrity").Text())}
}

// importerSections are an importer's maps. The last two are in the document for pnpm itself.
var importerSections = []struct {
	key     string
	section js.Section
}{
	{"devDependencies", js.Dev}, {"optionalDependencies", js.Optional}, {"dependencies", js.Prod},
	{"packageManagerDependencies", js.AnySection}, {"configDependencies", js.AnySection},
}

func (d *document) readImporter(dir model.Text, node *tree.Node) error {
	project := &model.Package{Name: dir, Source: model.Source{Kind: model.FromPath, URL: dir}, Root: true}
	if dir.Value == "." {
		project.Name.Value = js.RootName
	}
	im := importer{dir: dir, node: node}
	for _, section := range importerSections {
		if err := wantMaps(node, section.key); err != nil {
			return err
		}
		for _, line := range node.Get(section.key).Members() {
			if err := line.Want(tree.Map); err != nil {
				return err
			}
			edge := d.edge(line.Key(), line.Get("version").Value())
			project.Edges = append(project.Edges, edge)
			if section.section != js.AnySection {
				recorded := js.Dependency{Name: line.Key(), Spec: line.Get("specifier").Text(), Section: section.section}
				record := js.Record{Dependency: recorded, Target: target(edge)}
				if to, linked := strings.CutPrefix(line.Get("version").Value(), "link:"); linked {
					folder := model.Text{Value: path.Join(dir.Value, to)}
					record.Target = &model.Package{Name: line.Key(), Source: model.Source{Kind: model.FromPath, URL: folder}}
				}
				im.records = append(im.records, record)
			}
		}
	}
	d.importers, d.packages = append(d.importers, im), append(d.packages, project)
	return nil
}
