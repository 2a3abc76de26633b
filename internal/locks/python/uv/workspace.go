package uv

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// maxIncluded bounds the requirements that include-group may add to one project.
const maxIncluded = 100_000

// loadManifest reads a pyproject.toml by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	p, ok := python.Parser.Get(s, f)
	if !ok {
		return nil
	}
	return p.Unlocked(create, legacyGroup(p))
}

// memberDirs returns the directories of a root's workspace, its own first.
func memberDirs(s *engine.Snapshot, root *python.Project) []string {
	workspace := root.Tool("uv").Get("workspace")
	dirs := slices.DeleteFunc(root.Members(s, workspace.Get("members").Values()), func(dir string) bool {
		return dir == root.File.Dir() || excludes(root, dir)
	})
	return append([]string{root.File.Dir()}, dirs...)
}

func excludes(root *python.Project, dir string) bool {
	return slices.ContainsFunc(root.Tool("uv").Get("workspace", "exclude").Values(), func(glob string) bool {
		// Here uv lets a star match slashes too.
		glob = path.Join(root.File.Dir(), glob)
		return doublestar.MatchUnvalidated(glob, dir) || glob[len(glob)-1] == '*' && doublestar.MatchUnvalidated(glob+"/**", dir)
	})
}

// isMember reports whether a project belongs to the workspace of a directory above it.
func isMember(s *engine.Snapshot, p *python.Project) bool {
	for dir := range format.Upward(p.File.Dir()) {
		if above := python.ProjectIn(s, dir); above != nil && above != p {
			return !excludes(above, p.File.Dir()) && slices.ContainsFunc(above.Tool("uv").Get("workspace", "members").Values(), func(glob string) bool {
				return doublestar.MatchUnvalidated(path.Join(dir, glob), p.File.Dir())
			})
		}
	}
	return false
}

func legacyGroup(p *python.Project) []python.Dependency {
	return python.Dependencies(p.Tool("uv").Get("dev-dependencies"), python.Section{Group: "dev"})
}

// dependencies returns all that a project asks for as uv records it: with each included group
// repeated. It returns false past the limit.
func dependencies(p *python.Project) (all []python.Dependency, ok bool) {
	all = slices.Concat(p.Dependencies, legacyGroup(p))
	own, tables := map[string][]python.Dependency{}, map[string]*tree.Node{}
	limited := p.Tool("uv").Get("dependency-groups") != nil // to some Pythons, which acts as a marker
	for i, d := range all {
		all[i].Conditional = d.Conditional || limited && d.Section.Group != ""
		if i < len(p.Dependencies) {
			own[d.Section.Group] = append(own[d.Section.Group], all[i])
		}
	}
	groups := p.Root.Get("dependency-groups").Members()
	for _, group := range groups {
		tables[pep508.Name(group.Key().Value)] = group
	}
	work := 0
	for _, group := range groups {
		name := pep508.Name(group.Key().Value)
		seen := map[string]bool{name: true, "": true}
		for queue := slices.Clone(group.Items()); len(queue) > 0; queue = queue[1:] {
			included := pep508.Name(queue[0].Get("include-group").Value())
			if seen[included] {
				continue
			}
			seen[included], queue = true, append(queue, tables[included].Items()...)
			if work += len(tables[included].Items()); work > maxIncluded {
				return nil, false
			}
			for _, d := range own[included] {
				d.Section.Group = name
				all = append(all, d)
			}
		}
	}
	return all, true
}
