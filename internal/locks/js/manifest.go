// Package js holds what the readers of JavaScript locks share: package.json with its workspaces,
// the ways to ask for a package, the addresses that one comes from, and the comparison of the two.
package js

import (
	"cmp"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// ManifestName is the name of the manifest of every JavaScript tool.
const ManifestName = "package.json"

// RootName stands for the name of a project where its lock has none.
const RootName = "(root)"

// A Section is one of the maps of dependencies. A manifest lists its dependencies from the greatest down.
type Section uint8

// The sections.
const (
	// AnySection is that of a lock that does not tell them apart.
	AnySection Section = iota
	Peer
	Prod
	Optional
	Dev
)

// String returns the section's key.
func (s Section) String() string {
	return [...]string{"", "peerDependencies", "dependencies", "optionalDependencies", "devDependencies"}[s]
}

// A Dependency is one line of a section, in a manifest or in a lock.
type Dependency struct {
	Name, Spec model.Text
	Section    Section
	// Optional says that an install can do without it. A peer may be optional too.
	Optional bool
}

// A Manifest is one package.json.
type Manifest struct {
	File          *engine.File
	Name, Version model.Text
	Dependencies  []Dependency
	// Settings has the members that some package manager reads.
	Settings *tree.Node
}

// yamlManifestName is that of a manifest which only pnpm reads.
const yamlManifestName = "package.yaml"

var (
	manifestParser     = &engine.Parser[*Manifest]{Parse: parseManifest}
	yamlManifestParser = &engine.Parser[*Manifest]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) (*Manifest, error) {
		root, err := tree.LossyYAML(r)
		if err != nil {
			return nil, err
		}
		return newManifest(r.File, root)
	}}
)

// ManifestIn returns the manifest of a directory, or nil if it is absent or unreadable.
func ManifestIn(s *engine.Snapshot, dir string) *Manifest {
	m, _ := manifestParser.Get(s, s.File(path.Join(dir, ManifestName)))
	return m
}

// Setting follows keys from the top of a manifest, which may be nil.
func (m *Manifest) Setting(keys ...string) *tree.Node {
	if m == nil {
		return nil
	}
	return m.Settings.Get(keys...)
}

func parseManifest(r *engine.Reading) (*Manifest, error) {
	root, err := tree.JSONSkipping(r, skipInManifest)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	return newManifest(r.File, root)
}

func newManifest(f *engine.File, root *tree.Node) (m *Manifest, err error) {
	m = &Manifest{File: f, Name: root.Get("name").Text(), Version: root.Get("version").Text(), Settings: root}
	m.Dependencies, err = Dependencies(root)
	return m, cmp.Or(root.Want(tree.Map), err)
}

func skipInManifest(key string, depth int) bool {
	switch key {
	case "name", "version", "dependencies", "devDependencies", "optionalDependencies", "peerDependencies",
		"dependenciesMeta", "peerDependenciesMeta", "workspaces", "overrides", "resolutions", "catalog", "catalogs",
		"pnpm", "packageManager", "devEngines", "publishConfig", "bin", "engines", "patchedDependencies", "packageExtensions":
		return false
	}
	return depth == 1 || strings.HasPrefix(key, "//")
}

// Dependencies reads the sections of a manifest, or of a lock's copy of one.
func Dependencies(holder *tree.Node) ([]Dependency, error) {
	var sections [Dev + 1]*tree.Node
	count := 0
	for section := Peer; section <= Dev; section++ {
		sections[section] = holder.Get(section.String())
		count += len(sections[section].Members())
	}
	all := make([]Dependency, 0, count)
	for section := Dev; section >= Peer; section-- {
		var err error
		if all, err = AppendSection(all, sections[section], section); err != nil {
			return nil, err
		}
	}
	for i, d := range all {
		if d.Section == Peer {
			all[i].Optional = holder.Get("peerDependenciesMeta", d.Name.Value, "optional").True()
		}
	}
	return all, nil
}

// AppendSection reads one map of names to specs.
func AppendSection(all []Dependency, node *tree.Node, section Section) ([]Dependency, error) {
	if node.Kind() == tree.Null || node.Kind() == tree.List && len(node.Items()) == 0 {
		return all, nil // as old packages say that they have none
	}
	for _, line := range node.Members() {
		if strings.HasPrefix(line.Key().Value, "//") {
			continue
		}
		if line.Kind() >= tree.List {
			return nil, line.Want(tree.String)
		}
		all = append(all, Dependency{Name: line.Key(), Spec: line.Text(), Section: section, Optional: section == Optional})
	}
	return all, node.Want(tree.Map)
}

// LoadManifest reads a package.json by itself. It returns nil if it cannot be read.
func LoadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := manifestParser.Get(s, f)
	if !ok {
		return nil
	}
	result := m.model()
	result.Tool = m.tool()
	result.Registries = append(result.Registries, Npmrc(s, f.Dir()).Registries()...)
	for _, d := range m.Dependencies {
		if kind := ParseSpec(d.Spec.Value).Kind; d.Section != Peer && kind != Path && kind != Workspace {
			result.Requirements = append(result.Requirements, d.requirement())
		}
	}
	if len(result.Requirements) > 0 {
		result.Lock = locks.In(f.Dir(), lockCommand(s, f.Dir()))
	}
	return result
}

func (m *Manifest) model() *model.Manifest {
	result := &model.Manifest{File: m.File, Ecosystem: model.NPM}
	for _, overrides := range []*tree.Node{m.Setting("overrides"), m.Setting("resolutions"), m.Setting("pnpm", "overrides")} {
		for node := range overrides.All() {
			if strings.Contains(node.Value(), "://") {
				result.Registries = append(result.Registries, model.Registry{URL: node.Text(), Role: model.BoundRegistry})
			}
		}
	}
	return result
}

func (d Dependency) requirement() model.Requirement {
	return model.Requirement{Name: d.Name, Wanted: d.Spec}
}

// lockCommand picks the tool that the project declares.
func lockCommand(s *engine.Snapshot, dir string) string {
	switch tool := DeclaredTool(s, dir).Value; tool {
	case "pnpm", "yarn", "bun":
		return Create(tool)
	}
	return Create("npm")
}
