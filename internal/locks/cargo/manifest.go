package cargo

import (
	"cmp"
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A manifest is one Cargo.toml.
type manifest struct {
	file *engine.File
	// name is empty for a workspace that is no package itself.
	name, version   model.Text
	inheritsVersion bool
	// workspaceDir is where the package says that its workspace is, if it does.
	workspaceDir string
	dependencies []dependency
	features     map[string][]string
	// patches stand in for other sources anywhere in the graph.
	patches   []dependency
	workspace *workspace
}

// A workspace is the table of that name.
type workspace struct {
	dir              string
	members, exclude []string
	version          model.Text
	dependencies     map[string]dependency
}

// A dependency is one line of a table of dependencies.
type dependency struct {
	key model.Text
	// name is the crate's own, which a rename makes differ from the key.
	name         string
	version, git model.Text
	// reference is "branch", "tag" or "rev", and revision its value.
	reference string
	revision  model.Text
	// path is as written, and dir is where that leads from the repository's root.
	path                     model.Text
	dir                      string
	target                   string
	inherited, optional, dev bool
	// registry is the name of the one that it comes from, and replaces the source that a patch is for.
	registry, replaces string
	features           []string
	// bare and wantsDefaults say that default-features is given as false, or as true.
	bare, wantsDefaults bool
}

var manifestParser = &engine.Parser[*manifest]{Parse: parseManifest}

// loadManifest reads a Cargo.toml by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := manifestParser.Get(s, f)
	if !ok {
		return nil
	}
	result := m.model()
	shared := workspaceOf(s, m)
	for _, d := range m.dependencies {
		if d = shared.resolve(d); d.path.Value == "" {
			result.Requirements = append(result.Requirements, d.requirement())
			result.Lock = locks.In(f.Dir(), create)
		}
	}
	return result
}

func (m *manifest) model() *model.Manifest {
	result := &model.Manifest{File: m.file, Ecosystem: model.Cargo}
	for _, patch := range m.patches {
		if patch.git.Value != "" {
			result.Registries = append(result.Registries, model.Registry{URL: patch.git, Role: model.BoundRegistry})
		}
	}
	return result
}

func (d dependency) requirement() model.Requirement {
	return model.Requirement{Name: model.Text{Value: d.name, Span: d.key.Span}, Wanted: cmp.Or(d.git, d.version), Condition: d.target}
}

func (d dependency) registryName() string { return cmp.Or(d.registry, defaultRegistry) }

func parseManifest(r *engine.Reading) (*manifest, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	defer root.Release()
	pkg := cmp.Or(root.Get("package"), root.Get("project"))
	m := &manifest{
		file: r.File, name: pkg.Get("name").Text(), version: pkg.Get("version").Text(),
		inheritsVersion: pkg.Get("version").Kind() == tree.Map, workspaceDir: pkg.Get("workspace").Value(),
	}
	m.features = map[string][]string{}
	for _, feature := range root.Get("features").Members() {
		m.features[feature.Key().Value] = feature.Values()
	}
	tables := tableReader{dir: r.File.Dir()}
	m.dependencies, m.patches = tables.dependencies(root), tables.patches(root)
	for _, target := range root.Get("target").Members() {
		for _, d := range tables.dependencies(target) {
			d.target = target.Key().Value
			m.dependencies = append(m.dependencies, d)
		}
	}
	shared := root.Get("workspace")
	if shared != nil {
		m.workspace = &workspace{
			dir: r.File.Dir(), members: shared.Get("members").Values(), exclude: shared.Get("exclude").Values(),
			version: shared.Get("package", "version").Text(), dependencies: map[string]dependency{},
		}
		for _, d := range tables.read(shared.Get("dependencies")) {
			m.workspace.dependencies[d.key.Value] = d
		}
	}
	return m, cmp.Or(tables.err, pkg.Want(tree.Map), root.Get("target").Want(tree.Map), shared.Want(tree.Map),
		shared.Get("members").Want(tree.List), shared.Get("exclude").Want(tree.List))
}

// A tableReader reads the tables of dependencies in one file, and keeps the first error.
type tableReader struct {
	dir string
	err error
}

func (t *tableReader) dependencies(parent *tree.Node) []dependency {
	all := t.read(parent.Get("dependencies"))
	all = append(all, t.read(cmp.Or(parent.Get("build-dependencies"), parent.Get("build_dependencies")))...)
	for _, d := range t.read(cmp.Or(parent.Get("dev-dependencies"), parent.Get("dev_dependencies"))) {
		d.dev = true
		all = append(all, d)
	}
	return all
}

func (t *tableReader) patches(root *tree.Node) []dependency {
	var all []dependency
	for _, source := range root.Get("patch").Members() {
		for _, patch := range t.read(source) {
			patch.replaces = source.Key().Value
			all = append(all, patch)
		}
	}
	return all
}

func (t *tableReader) read(table *tree.Node) []dependency {
	t.err = cmp.Or(t.err, table.Want(tree.Map))
	var all []dependency
	for _, node := range table.Members() {
		version := node
		if node.Kind() == tree.Map {
			version = node.Get("version")
		}
		t.err = cmp.Or(t.err, version.Want(tree.String))
		d := dependency{
			key: node.Key(), name: cmp.Or(node.Get("package").Value(), node.Key().Value),
			version: version.Text(), git: node.Get("git").Text(), path: node.Get("path").Text(),
			inherited: node.Get("workspace").True(), optional: node.Get("optional").True(),
			registry: node.Get("registry").Value(), features: node.Get("features").Values(),
		}
		if defaults := cmp.Or(node.Get("default-features"), node.Get("default_features")); defaults != nil {
			d.bare, d.wantsDefaults = !defaults.True(), defaults.True()
		}
		for _, reference := range []string{"branch", "tag", "rev"} {
			if revision := node.Get(reference); revision != nil {
				d.reference, d.revision = reference, revision.Text()
			}
		}
		if d.path.Value != "" && !path.IsAbs(d.path.Value) {
			d.dir = path.Join(t.dir, d.path.Value)
		}
		all = append(all, d)
	}
	return all
}
