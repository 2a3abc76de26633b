package format

import (
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// MemberDirs returns the directories that match a workspace's glob and hold a manifest of the given name.
func MemberDirs(s *engine.Snapshot, root, glob, manifest string) []string {
	var dirs []string
	for _, name := range s.Glob(root, path.Join(glob, manifest)) {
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
