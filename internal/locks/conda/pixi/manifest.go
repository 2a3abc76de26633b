package pixi

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

const manifestName, defaultName = "pixi.toml", "default"

// A manifest is a pixi.toml, or the same tables in a pyproject.toml.
type manifest struct {
	file *engine.File
	// root is also the default feature.
	root, workspace *tree.Node
	// project is nil for a pixi.toml.
	project *python.Project
}

var manifestParser = &engine.Parser[*tree.Node]{Parse: func(r *engine.Reading) (*tree.Node, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	return root, cmp.Or(root.Get("dependencies").Want(tree.Map), root.Get("pypi-dependencies").Want(tree.Map),
		root.Get("feature").Want(tree.Map), root.Get("environments").Want(tree.Map))
}}

// loadManifest reads a pixi.toml or pyproject.toml by itself. It returns nil unless that declares
// a pixi workspace.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m := readManifest(s, f)
	if m == nil {
		return nil
	}
	result := m.model(nil)
	for _, feature := range m.features() {
		for _, table := range append([]*tree.Node{feature}, feature.Get("target").Members()...) {
			for _, node := range table.Get("dependencies").Members() {
				spec := condaSpec(node)
				result.Requirements = append(result.Requirements, model.Requirement{Name: spec.Name, Wanted: spec.Range})
			}
			for _, node := range table.Get("pypi-dependencies").Members() {
				result.Requirements = append(result.Requirements, pypiDependency(node).Model())
			}
		}
	}
	if m.project != nil {
		result.Requirements = append(result.Requirements, m.project.Unlocked("", nil).Requirements...)
	}
	if len(result.Requirements) > 0 {
		result.Lock = locks.In(result.File.Dir(), create)
	}
	return result
}

func manifestIn(s *engine.Snapshot, dir string) *manifest {
	return readManifest(s, cmp.Or(s.File(path.Join(dir, manifestName)), python.FileIn(s, dir)))
}

func readManifest(s *engine.Snapshot, f *engine.File) *manifest {
	m := &manifest{file: f}
	if f != nil && f.Name() == manifestName {
		m.root, _ = manifestParser.Get(s, f)
	} else {
		m.project, _ = python.Parser.Get(s, f)
		m.root = m.project.Tool("pixi")
	}
	if m.workspace = cmp.Or(m.root.Get("workspace"), m.root.Get("project")); m.workspace == nil {
		return nil
	}
	return m
}

func (m *manifest) features() []*tree.Node {
	return append([]*tree.Node{m.root}, m.root.Get("feature").Members()...)
}

func (m *manifest) model(requirements []model.Requirement) *model.Manifest {
	result := &model.Manifest{File: m.file, Ecosystem: model.Conda, Requirements: requirements}
	for _, table := range append(m.features(), m.workspace) {
		result.Registries = append(result.Registries, python.Registries(table.Get("pypi-options"))...)
		for node := range table.Get("channels").All() {
			if strings.Contains(node.Value(), "://") {
				result.Registries = append(result.Registries, model.Registry{URL: node.Text(), Role: model.BoundRegistry})
			}
		}
	}
	return result
}

// overridden returns the PyPI names whose requirements the manifest replaces.
func (m *manifest) overridden() map[string]bool {
	if m == nil {
		return nil
	}
	names := map[string]bool{}
	for _, table := range append(m.features(), m.workspace) {
		for _, node := range table.Get("pypi-options", "dependency-overrides").Members() {
			names[pep508.Name(node.Key().Value)] = true
		}
	}
	return names
}

// rangeOf returns the range of `name = "…"` or `name = {version = "…"}`.
func rangeOf(node *tree.Node) model.Text {
	if node.Kind() == tree.String {
		return node.Text()
	}
	return node.Get("version").Text()
}

func condaSpec(node *tree.Node) conda.Spec {
	spec := conda.ParseSpec(node.Key())
	spec.Range, spec.Conditional = rangeOf(node), spec.Conditional || node.Get("when") != nil
	return spec
}

func pypiDependency(node *tree.Node) python.Dependency {
	d := python.Dependency{
		Name: python.Name(node.Key()), Range: rangeOf(node), Source: python.TableSource(node), Marker: node.Get("env-markers").Value(),
	}
	d.Conditional = d.Marker != ""
	if d.Range.Value != "*" {
		specifier, err := pep440.ParseSpecifier(d.Range.Value)
		d.Specifiers, d.Unknown = []pep440.Specifier{specifier}, err != nil
	}
	return d
}

// A selection is an environment as the manifest defines it.
type selection struct {
	name model.Text
	// features are named; "" is the default one.
	features []string
}

// selections returns the manifest's environments, the implicit default one included.
func (m *manifest) selections() []selection {
	var all []selection
	environments := m.root.Get("environments")
	if environments.Get(defaultName) == nil {
		all = append(all, selection{model.Text{Value: defaultName, Span: m.workspace.Span()}, []string{""}})
	}
	for _, node := range environments.Members() {
		features := slices.Concat(node.Values(), node.Get("features").Values())
		if !node.Get("no-default-feature").True() {
			features = append(features, "")
		}
		all = append(all, selection{node.Key(), features})
	}
	return all
}

func (m *manifest) feature(name string) *tree.Node {
	if name == "" {
		return m.root
	}
	return m.root.Get("feature", name)
}
