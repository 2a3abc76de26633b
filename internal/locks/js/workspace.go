package js

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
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

// Projects returns the project in root, if it has a manifest, and then those that the globs find.
func Projects(s *engine.Snapshot, root string, globs []string) []Project {
	var projects []Project
	for _, dir := range append([]string{"."}, Members(s, root, globs)...) {
		if s.File(path.Join(root, dir, ManifestName)) != nil {
			projects = append(projects, Project{dir, ManifestIn(s, path.Join(root, dir))})
		}
	}
	return projects
}

// Members returns the sorted directories, relative to root, that globs name. A glob that starts
// with "!" takes some away.
func Members(s *engine.Snapshot, root string, globs []string) []string {
	var dirs, excluded []string
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(strings.ReplaceAll(glob, `\`, "/"), "!")
		if negated {
			excluded = append(excluded, path.Join(".", glob, ManifestName))
			continue
		}
		for _, dir := range (format.Members{Manifest: ManifestName, SkipHidden: true}).Dirs(s, root, glob) {
			if relative, err := filepath.Rel(root, dir); err == nil {
				dirs = append(dirs, filepath.ToSlash(relative))
			}
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool {
		return dir == "." || slices.ContainsFunc(excluded, func(glob string) bool {
			return doublestar.MatchUnvalidated(glob, dir+"/"+ManifestName)
		})
	})
}
