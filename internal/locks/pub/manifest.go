package pub

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// A manifest is one pubspec.yaml, or the pubspec_overrides.yaml beside it.
type manifest struct {
	file                         *engine.File
	name                         string
	dependencies, dev, overrides []dependency
	workspace                    []string
	// member says that it is resolved with a workspace above it.
	member bool
	// An overrides file replaces the sections that it has, and only those.
	hasOverrides, hasWorkspace, hasResolution bool
}

type dependency struct {
	name, constraint model.Text
	origin
}

var manifestParser = &engine.Parser[*manifest]{Limit: tree.YAMLLimit, Parse: parseManifest}

func parseManifest(r *engine.Reading) (*manifest, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	if root.Kind() <= tree.Null && r.File.Name() == manifestName {
		return nil, engine.Problemf(r.File.Whole(), "the manifest is empty")
	}
	overrides, workspace, resolution := root.Get("dependency_overrides"), root.Get("workspace"), root.Get("resolution")
	m := &manifest{
		file: r.File, name: root.Get("name").Value(), workspace: workspace.Values(), member: resolution.Value() == "workspace",
		hasOverrides: overrides != nil, hasWorkspace: workspace != nil, hasResolution: resolution != nil,
	}
	err = cmp.Or(root.WantOrNull(tree.Map), workspace.WantOrNull(tree.List), readSection(&m.dependencies, root.Get("dependencies")),
		readSection(&m.dev, root.Get("dev_dependencies")), readSection(&m.overrides, overrides))
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	return m, nil
}

func readSection(into *[]dependency, section *tree.Node) error {
	for _, node := range section.Members() {
		if node.Kind() == tree.List {
			return node.Want(tree.String)
		}
		*into = append(*into, parseDependency(node))
	}
	return section.WantOrNull(tree.Map)
}

func parseDependency(node *tree.Node) dependency {
	d := dependency{name: node.Key(), constraint: node.Get("version").Text(), origin: origin{kind: "hosted"}}
	if node.Kind() != tree.Map && node.Kind() != tree.Null {
		d.constraint = node.Text()
	}
	for _, kind := range []string{"hosted", "git", "path", "sdk"} {
		if source := node.Get(kind); source != nil {
			d.origin = origin{kind, cmp.Or(source.Get("url"), source).Text(), source.Get("ref").Value(), source.Get("path").Value()}
			break
		}
	}
	return d
}

// manifestOf reads a pubspec.yaml together with its overrides file. It returns nil if it cannot be read.
func manifestOf(s *engine.Snapshot, f *engine.File) *manifest {
	own, ok := manifestParser.Get(s, f)
	if !ok {
		return nil
	}
	extra, ok := manifestParser.Get(s, s.Beside(f, overridesName))
	if !ok {
		return own
	}
	m := *own
	if extra.hasOverrides {
		m.overrides = extra.overrides
	}
	if extra.hasWorkspace {
		m.workspace = extra.workspace
	}
	if extra.hasResolution {
		m.member = extra.member
	}
	return &m
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m := manifestOf(s, f)
	if m == nil {
		return nil
	}
	result := &model.Manifest{File: f, Ecosystem: model.Pub, Registries: m.registries()}
	for _, d := range m.all() {
		if d.kind != "path" && d.kind != "sdk" {
			result.Requirements, result.Lock = append(result.Requirements, d.requirement()), locks.In(f.Dir(), m.relock())
		}
	}
	return result
}

func (m *manifest) all() []dependency { return slices.Concat(m.dependencies, m.dev, m.overrides) }

func (m *manifest) registries() (named []model.Registry) {
	for _, d := range m.all() {
		if d.kind == "hosted" && d.address.Value != "" {
			named = append(named, model.Registry{URL: d.address, Role: model.BoundRegistry})
		}
	}
	return named
}

// relock returns the command that writes the lock. Dart alone cannot find Flutter's packages.
func (m *manifest) relock() string {
	if m != nil && slices.ContainsFunc(m.all(), func(d dependency) bool { return d.kind == "sdk" && d.address.Value == "flutter" }) {
		return "flutter pub get"
	}
	return create
}

func (d dependency) requirement() model.Requirement {
	if d.kind == "hosted" {
		return model.Requirement{Name: d.name, Wanted: d.constraint}
	}
	return model.Requirement{Name: d.name, Wanted: model.Text{Value: "from " + d.String(), Span: d.address.Span}}
}

// String describes the source for a message.
func (o origin) String() string {
	parts := []string{o.kind}
	for _, part := range []string{o.address.Value, o.ref, o.dir} {
		if part != "" && part != "." {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}
