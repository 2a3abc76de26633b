package js

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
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
		if glob = path.Join(".", glob, ManifestName); negated {
			excluded = append(excluded, glob)
		} else {
			dirs = append(dirs, expand(s, root, glob)...)
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool {
		return dir == "." || slices.ContainsFunc(excluded, func(glob string) bool {
			return doublestar.MatchUnvalidated(glob, dir+"/"+ManifestName)
		})
	})
}

func expand(s *engine.Snapshot, root, glob string) []string {
	base, pattern := doublestar.SplitPattern(glob)
	if pattern == ManifestName {
		return []string{base}
	}
	var dirs []string
	start := path.Join(root, base)
	for _, name := range s.Glob(start, pattern) {
		if name = strings.TrimPrefix(name, start+"/"); name != ManifestName && !hidden(name, pattern) {
			dirs = append(dirs, path.Join(base, path.Dir(name)))
		}
	}
	return dirs
}

// hidden reports whether a path goes through a directory that no wildcard matches.
func hidden(name, pattern string) bool {
	for step := range strings.SplitSeq(name, "/") {
		if (step[0] == '.' || step == "node_modules" || step == "bower_components") && !strings.Contains(pattern, step+"/") {
			return true
		}
	}
	return false
}
