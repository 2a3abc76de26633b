package uv

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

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

// workspaceOf returns the root of a project's workspace, which may be itself. uv asks only the nearest project above.
func workspaceOf(s *engine.Snapshot, p *python.Project) *python.Project {
	if p.Tool("uv").Get("workspace") != nil {
		return p
	}
	for dir := range format.Upward(p.File.Dir()) {
		above := python.ProjectIn(s, dir)
		if above == nil || above == p {
			continue
		}
		lists := func(glob string) bool { return doublestar.MatchUnvalidated(path.Join(dir, glob), p.File.Dir()) }
		if !excludes(above, p.File.Dir()) && slices.ContainsFunc(above.Tool("uv").Get("workspace", "members").Values(), lists) {
			return above
		}
		break
	}
	return p
}

func legacyGroup(p *python.Project) []python.Dependency {
	return python.Dependencies(p.Tool("uv").Get("dev-dependencies"), python.Section{Group: "dev"})
}
