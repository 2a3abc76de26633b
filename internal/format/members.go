package format

import (
	"path"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Members says how a tool finds the members of a workspace.
type Members struct {
	// Manifest is the name of the file that each has.
	Manifest string
}

// Dirs returns the directories that a glob of the workspace in root names. A wildcard finds only
// those with a manifest. A plain name is returned whatever is there.
func (m Members) Dirs(s *engine.Snapshot, root, glob string) []string {
	base, pattern := doublestar.SplitPattern(path.Join(".", glob, m.Manifest))
	start := path.Join(root, base)
	if pattern == m.Manifest {
		return []string{start}
	}
	var dirs []string
	for _, name := range s.Glob(start, pattern) {
		dirs = append(dirs, path.Dir(name))
	}
	return dirs
}

// Soften is for the manifests of a lock inside a member of a workspace. Tools use the lock of the
// workspace, so nothing breaks if this one is stale.
func Soften(manifests []*model.Manifest) {
	for _, m := range manifests {
		for i := range m.Requirements {
			m.Requirements[i].Soft = true
		}
	}
}
