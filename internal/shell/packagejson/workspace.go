package packagejson

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/shell"
)

// dirs returns the directories, as the job sees them, of the projects that a request is for.
func (r request) dirs(w *shell.Walker, from string) []string {
	file, at := w.Nearest(model.Join(from, r.dir), js.ManifestName)
	if file == nil {
		return nil
	}
	own := path.Dir(at)
	if !r.everywhere && !r.root && len(r.filters) == 0 {
		return []string{own}
	}
	root, members := workspaceOf(w, file, own)
	var dirs []string
	for _, member := range members {
		if dir := path.Join(root, member.Dir); member.Dir != "." && r.takes(member, dir, model.Join(from, r.dir)) {
			dirs = append(dirs, dir)
		}
	}
	if r.root || len(members) == 0 && len(r.filters) == 0 {
		dirs = append(dirs, root)
	}
	return dirs
}

// workspaceOf returns the root of the workspace that a project belongs to, and its members. A project outside any is its own root.
func workspaceOf(w *shell.Walker, file *engine.File, own string) (string, []js.Project) {
	for dir := own; dir != path.Dir(dir); dir = path.Dir(dir) {
		manifest := w.Open(dir, js.ManifestName)
		if manifest == nil {
			continue
		}
		tool, globs := js.NpmMembers, js.ManifestIn(w.Snapshot, manifest.Dir()).Workspaces()
		if settings := w.Open(dir, pnpm.Settings.Name); settings != nil {
			tool, globs = js.PnpmMembers, pnpm.Workspaces(w.Snapshot, settings)
		}
		if len(globs) == 0 {
			continue
		}
		members := tool.Projects(w.Snapshot, manifest.Dir(), globs)
		if slices.ContainsFunc(members, func(p js.Project) bool { return path.Join(manifest.Dir(), p.Dir) == file.Dir() }) {
			for _, member := range members {
				w.File(path.Join(manifest.Dir(), member.Dir, js.ManifestName)) // the job depends on its name
			}
			return dir, members
		}
	}
	return own, nil
}

// takes reports whether the request is for a member, which lies in dir.
func (r request) takes(member js.Project, dir, from string) bool {
	taken := r.everywhere && len(r.filters) == 0 || len(r.filters) > 0 && strings.HasPrefix(r.filters[0], "!")
	for _, filter := range r.filters {
		if pattern, negated := strings.CutPrefix(filter, "!"); selects(pattern, member, dir, from) {
			taken = !negated
		}
	}
	return taken
}

// selects reports whether a filter names a member or its directory. One that the repository does not give may name any.
// The dependencies that pnpm's dots add are left out.
func selects(filter string, member js.Project, dir, from string) bool {
	filter, _, _ = strings.Cut(filter, "[")
	filter = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(filter, "..."), "..."), "^{}")
	if filter == "" || filter == "*" || strings.Contains(filter, "$") {
		return true
	}
	if at := model.Join(from, filter); glob(at, dir) || at == path.Dir(dir) {
		return true
	}
	name := member.Manifest.Setting("name").Value()
	return glob(filter, name) || glob(filter, path.Base(name))
}

func glob(pattern, name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
