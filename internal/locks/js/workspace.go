package js

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Project is the root of a workspace or one of its members.
type Project struct {
	// Dir is relative to the lock, and is "." for the root.
	Dir string
	// Manifest is nil if it cannot be read.
	Manifest *Manifest
}

// Workspaces returns the globs of a manifest's members.
func (m *Manifest) Workspaces() []string {
	if workspaces := m.Setting("workspaces"); workspaces.Kind() == tree.List {
		return workspaces.Values()
	}
	return m.Setting("workspaces", "packages").Values()
}

// A Membership is one tool's way to read the globs of a workspace. In general, a glob that starts
// with "!" takes away the folders that it matches, wherever in the list it stands.
type Membership uint8

// The ways of the tools.
const (
	// NpmMembers lets a later glob cancel a negation that matches its text.
	NpmMembers Membership = iota
	// PnpmMembers passes over bower_components, and takes a package.yaml for a manifest.
	PnpmMembers
	// ClassicMembers has no negation, and passes over a folder that lacks a name or a version.
	ClassicMembers
	// BerryMembers lets a negated name cover all below it, and a member have members of its own.
	BerryMembers
	// BunMembers keeps a folder that is named outright, whatever is negated, and passes over one that lacks a name.
	BunMembers
)

// Projects returns the project in root, if it has a manifest, and then the members that the globs find.
func (tool Membership) Projects(s *engine.Snapshot, root string, globs []string) []Project {
	var projects []Project
	seen := map[string]bool{}
	queue := append([]string{"."}, tool.members(s, root, globs)...)
	for i := 0; i < len(queue); i++ {
		dir, at := queue[i], path.Join(root, queue[i])
		m, found := tool.Manifest(s, at)
		if !found || seen[dir] || i > 0 && tool.ignores(m) {
			continue
		}
		seen[dir], projects = true, append(projects, Project{dir, m})
		if tool == BerryMembers && i > 0 {
			for _, inner := range tool.members(s, at, m.Workspaces()) {
				queue = append(queue, path.Join(dir, inner))
			}
		}
	}
	return projects
}

// ignores reports whether a manifest, which may be nil, lacks what a member must have.
func (tool Membership) ignores(m *Manifest) bool {
	return m != nil && (tool == ClassicMembers && m.Version.Value == "" || (tool == ClassicMembers || tool == BunMembers) && m.Name.Value == "")
}

// Manifest returns the manifest of a folder, and whether it has one. It is nil if it cannot be read.
func (tool Membership) Manifest(s *engine.Snapshot, dir string) (m *Manifest, found bool) {
	f, parser := s.File(path.Join(dir, ManifestName)), manifestParser
	if f == nil && tool == PnpmMembers {
		f, parser = s.File(path.Join(dir, yamlManifestName)), yamlManifestParser
	}
	m, _ = parser.Get(s, f)
	return m, f != nil
}

// members returns the sorted folders, relative to root, that globs name.
func (tool Membership) members(s *engine.Snapshot, root string, globs []string) []string {
	var included, negated []glob
	for _, text := range globs {
		if rest, negates := strings.CutPrefix(text, "!"); negates {
			negated = append(negated, parseGlob(rest))
			continue
		}
		g := parseGlob(text)
		included = append(included, g)
		if tool == NpmMembers {
			negated = slices.DeleteFunc(negated, func(negation glob) bool { return negation.matches(g.pattern) })
		}
	}
	var dirs []string
	for _, g := range included {
		found := g.dirs(s, root, ManifestName)
		if tool == PnpmMembers {
			found = append(found, g.dirs(s, root, yamlManifestName)...)
		}
		dirs = append(dirs, slices.DeleteFunc(found, func(dir string) bool { return tool.drops(dir, g, negated) })...)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// drops reports whether a folder that a glob has found is no member after all.
func (tool Membership) drops(dir string, g glob, negated []glob) bool {
	base, _ := doublestar.SplitPattern(g.pattern)
	switch {
	case tool == ClassicMembers, tool == BunMembers && g.literal():
		return false
	case tool == PnpmMembers && strings.Contains("/"+dir+"/", "/bower_components/"), tool == BerryMembers && dir == base:
		return true
	}
	return slices.ContainsFunc(negated, func(negation glob) bool {
		return negation.matches(dir) || tool == BerryMembers && negation.prunes(base, dir)
	})
}

// ByDir returns the manifests of projects by their folders.
func ByDir(projects []Project) map[string]*Manifest {
	manifests := make(map[string]*Manifest, len(projects))
	for _, project := range projects {
		manifests[project.Dir] = project.Manifest
	}
	return manifests
}

// Folder returns the manifest of a folder that a lock refers to, if the repository has it.
func Folder(s *engine.Snapshot, lock *model.Lock, dir string) *Manifest {
	if at := path.Join(lock.File.Dir(), dir); !path.IsAbs(dir) && s.Listed(path.Join(at, ManifestName)) {
		return ManifestIn(s, at)
	}
	return nil
}

// Depart notes a member that the lock has and the globs do not find. A folder of which the
// repository holds nothing proves nothing: it may be a submodule, or be generated.
func Depart(s *engine.Snapshot, lock *model.Lock, dir model.Text) {
	at := path.Join(lock.File.Dir(), dir.Value)
	if filepath.IsLocal(at) && (!s.IsDir(at) || s.Listed(path.Join(at, ManifestName)) || s.Holds(at) && noManifest(s, at)) {
		Note(lock, model.Requirement{Name: dir, Fit: model.Withdrawn})
	}
}

func noManifest(s *engine.Snapshot, dir string) bool {
	return s.File(dir) == nil && s.File(path.Join(dir, ManifestName)) == nil && s.File(path.Join(dir, "package.json5")) == nil
}
