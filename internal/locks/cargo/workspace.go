package cargo

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// manifestIn returns the manifest of a directory, or nil if it is absent or unreadable.
func manifestIn(s *engine.Snapshot, dir string) *manifest {
	m, _ := manifestParser.Get(s, s.File(path.Join(dir, manifestName)))
	return m
}

// workspaceOf returns the workspace that a package belongs to, or nil.
func workspaceOf(s *engine.Snapshot, m *manifest) *workspace {
	if m.workspaceDir != "" {
		if root := manifestIn(s, path.Join(m.file.Dir(), m.workspaceDir)); root != nil {
			return root.workspace
		}
		return nil
	}
	for dir := range format.Upward(m.file.Dir()) {
		if root := manifestIn(s, dir); root != nil && root.workspace != nil && (root == m || !root.workspace.excludes(m.file.Dir())) {
			return root.workspace
		}
	}
	return nil
}

// versionOf returns a package's version. It is empty if it comes from a workspace that cannot be read.
func versionOf(s *engine.Snapshot, m *manifest) model.Text {
	if !m.inheritsVersion {
		return model.Text{Value: cmp.Or(m.version.Value, "0.0.0"), Span: m.version.Span}
	}
	if shared := workspaceOf(s, m); shared != nil {
		return shared.version
	}
	return model.Text{}
}

// excludes follows Cargo: both lists hold plain prefixes here, and a named member stays one.
func (w *workspace) excludes(dir string) bool {
	holds := func(prefix string) bool {
		prefix = path.Join(w.dir, prefix)
		return prefix == "." || strings.HasPrefix(dir+"/", prefix+"/")
	}
	return slices.ContainsFunc(w.exclude, holds) && !slices.ContainsFunc(w.members, holds)
}

// memberDirs returns the directories that `members` names. Path dependencies may add more.
func (w *workspace) memberDirs(s *engine.Snapshot) []string {
	var dirs []string
	for _, member := range w.members {
		if !strings.ContainsAny(member, "*?[") {
			dirs = append(dirs, path.Join(w.dir, member))
			continue
		}
		dirs = append(dirs, slices.DeleteFunc(format.Members{Manifest: manifestName}.Dirs(s, w.dir, member), w.excludes)...)
	}
	return dirs
}

// resolve fills in a dependency that says `workspace = true`. It stays inherited if w lacks it.
func (w *workspace) resolve(d dependency) dependency {
	if !d.inherited || w == nil {
		return d
	}
	shared, ok := w.dependencies[d.key.Value]
	if !ok {
		return d
	}
	shared.key, shared.target, shared.optional, shared.dev = d.key, d.target, d.optional, d.dev
	shared.features, shared.bare = slices.Concat(shared.features, d.features), shared.bare && !d.wantsDefaults
	return shared
}
