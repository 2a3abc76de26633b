package installer

import (
	"cmp"
	"path"

	"github.com/lockcheck/lockcheck/internal/locks"
)

// findAny is [call.find] for a tool whose manifest has several names, which may start with a folder.
// It returns the nearest project, and the tool as it works for that.
func (c *call) findAny(m locks.Tool, dir string, manifests []string) (locks.Tool, project) {
	tool, nearest := m, c.find(m, dir)
	for _, name := range manifests {
		folder, base := path.Split(name)
		candidate := m.For(base, m.Locks...)
		p := c.find(candidate, path.Join(dir, folder))
		inFolder := folder == "" || path.Base(p.dir) == path.Base(folder)
		if p.manifest != "" && inFolder && (nearest.manifest == "" || len(p.at) > len(nearest.at)) {
			tool, nearest = candidate, p
		}
	}
	return tool, nearest
}

// installOnce judges a command that installs what a project lacks on its way to something else.
// Only the first of a job does.
func (c *call) installOnce(m locks.Tool, p project, how stance, typed string) {
	if key := m.Name + " " + cmp.Or(p.lock, p.dir); p.dir != "" && !c.settled(key, how) {
		c.synced[key] = c.Command
		c.installProject(m, p, how, typed)
	}
}
