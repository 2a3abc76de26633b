// Package python has what the lock formats of Python's project tools share: pyproject.toml, the
// names of distribution files, and how a requirement is held against locked packages.
package python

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
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// ProjectName is the name of the manifest that most tools share.
const ProjectName = "pyproject.toml"

// A Project is one pyproject.toml.
type Project struct {
	File *engine.File
	// Root is the whole document, for the tools' own tables and content hashes.
	Root *tree.Node
	// Name is normalised. It is empty where there is no [project] table.
	Name model.Text
	// Dependencies are those of [project], its extras and [dependency-groups]. An included group is
	// not repeated under the groups that include it.
	Dependencies []Dependency
}

// Parser reads a pyproject.toml.
var Parser = &engine.Parser[*Project]{Parse: parseProject}

// ProjectIn returns the project of a directory, or nil if it is absent or unreadable.
func ProjectIn(s *engine.Snapshot, dir string) *Project {
	p, _ := Parser.Get(s, FileIn(s, dir))
	return p
}

// FileIn returns the pyproject.toml of a directory, or nil.
func FileIn(s *engine.Snapshot, dir string) *engine.File { return s.File(path.Join(dir, ProjectName)) }

func parseProject(r *engine.Reading) (*Project, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	table, groups := root.Get("project"), root.Get("dependency-groups")
	main, extras := table.Get("dependencies"), table.Get("optional-dependencies")
	p := &Project{File: r.File, Root: root, Name: Name(table.Get("name").Text()), Dependencies: Dependencies(main, Section{})}
	err = cmp.Or(table.Want(tree.Map), main.Want(tree.List), extras.Want(tree.Map), groups.Want(tree.Map))
	for _, extra := range extras.Members() {
		err = cmp.Or(err, extra.Want(tree.List))
		p.Dependencies = append(p.Dependencies, Dependencies(extra, Section{Extra: pep508.Name(extra.Key().Value)})...)
	}
	for _, group := range groups.Members() {
		err = cmp.Or(err, group.Want(tree.List))
		p.Dependencies = append(p.Dependencies, Dependencies(group, Section{Group: pep508.Name(group.Key().Value)})...)
	}
	return p, err
}

// Name normalises a package name and keeps its place.
func Name(name model.Text) model.Text {
	return model.Text{Value: pep508.Name(name.Value), Span: name.Span}
}

// Tool returns a tool's own table. A nil project has none.
func (p *Project) Tool(name string) *tree.Node {
	if p == nil {
		return nil
	}
	return p.Root.Get("tool", name)
}

// Dynamic returns the place that leaves the project's dependencies to its build backend, or nil.
func (p *Project) Dynamic() *tree.Node {
	for _, field := range p.Root.Get("project", "dynamic").Items() {
		if strings.HasSuffix(field.Value(), "dependencies") {
			return field
		}
	}
	return nil
}

// Computed returns an undecided requirement for the dynamic dependencies, if there are any.
func (p *Project) Computed() []model.Requirement {
	field := p.Dynamic()
	if field == nil {
		return nil
	}
	return []model.Requirement{{Name: model.Text{Value: "what the build backend computes", Span: field.Span()}, Fit: model.Undecided}}
}

// Manifest presents the project with the given requirements.
func (p *Project) Manifest(requirements []model.Requirement) *model.Manifest {
	return &model.Manifest{
		File: p.File, Ecosystem: model.PyPI, Requirements: requirements,
		Registries: slices.Concat(Registries(p.Tool("uv")), Registries(p.Tool("poetry")), Registries(p.Tool("pdm"))),
	}
}

// Unlocked presents the project by itself, with more dependencies from a tool's table and the
// command that would lock it.
func (p *Project) Unlocked(command string, more []Dependency) *model.Manifest {
	m := p.Manifest(nil)
	for _, d := range slices.Concat(p.Dependencies, more) {
		if d.Source.Kind != model.FromPath && d.Name.Value != p.Name.Value {
			m.Requirements, m.Lock = append(m.Requirements, d.Model()), locks.In(p.File.Dir(), command)
		}
	}
	return m
}

// Members returns the sorted directories that match a workspace's globs and hold a pyproject.toml.
func (p *Project) Members(s *engine.Snapshot, globs []string) []string {
	var dirs []string
	for _, glob := range globs {
		dirs = append(dirs, format.Members{Manifest: ProjectName}.Dirs(s, p.File.Dir(), glob)...)
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool { return FileIn(s, dir) == nil })
}
