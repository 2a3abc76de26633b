package packagejson

import (
	"path"
	"slices"
	"strings"
	"sync"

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
	wanted := append(strings.Fields(string(r.events)), r.script, "pre"+r.script, "post"+r.script)
	for _, m := range members {
		if !slices.ContainsFunc(wanted, func(name string) bool { return m.mayFetch[name] }) {
			continue
		}
		if dir := path.Join(root, m.dir); m.dir != "." && r.takes(m.name, dir, model.Join(from, r.dir)) {
			dirs = append(dirs, dir)
		}
	}
	if r.root || len(members) == 0 && len(r.filters) == 0 {
		dirs = append(dirs, root)
	}
	return dirs
}

// A member is a project of a workspace.
type member struct {
	// dir is relative to the workspace's root.
	dir, name string
	file      *engine.File
	// mayFetch has the scripts that run more than local tools.
	mayFetch map[string]bool
}

// workspaceOf returns the root of the workspace that a project belongs to, and its members. A project outside any is its own root.
func workspaceOf(w *shell.Walker, file *engine.File, own string) (string, []member) {
	for dir := own; dir != path.Dir(dir); dir = path.Dir(dir) {
		root := workspace{w.Open(dir, js.ManifestName), w.Open(dir, pnpm.Settings.Name)}
		if root.manifest == nil {
			continue
		}
		if members := workspaces.Get(w.Snapshot)(root); slices.ContainsFunc(members, func(m member) bool { return m.file == file }) {
			return dir, members
		}
	}
	return own, nil
}

// A workspace is the files that may list members. Only pnpm has settings.
type workspace struct{ manifest, settings *engine.File }

// workspaces finds the members of each workspace once, however many jobs ask.
var workspaces = &engine.Loader[func(workspace) []member]{Load: func(s *engine.Snapshot) func(workspace) []member {
	var mutex sync.Mutex
	known := map[workspace][]member{}
	return func(root workspace) []member {
		mutex.Lock()
		defer mutex.Unlock()
		if _, found := known[root]; !found {
			known[root] = root.members(s)
		}
		return known[root]
	}
}}

func (root workspace) members(s *engine.Snapshot) []member {
	dir := root.manifest.Dir()
	tool, globs := js.NpmMembers, js.ManifestIn(s, dir).Workspaces()
	if root.settings != nil {
		tool, globs = js.PnpmMembers, pnpm.Workspaces(s, root.settings)
	}
	if len(globs) == 0 {
		return nil
	}
	var members []member
	for _, p := range tool.Projects(s, dir, globs) {
		if p.Manifest == nil {
			continue
		}
		m := member{p.Dir, p.Manifest.Name.Value, p.Manifest.File, map[string]bool{}}
		if f, err := parser.Peek(m.file); err == nil {
			for name, text := range f.scripts {
				if !plainlyRuns(text.Value, isLocalTool) {
					m.mayFetch[name] = true
				}
			}
		}
		members = append(members, m)
	}
	return members
}

// takes reports whether the request is for a member, which lies in dir.
func (r request) takes(name, dir, from string) bool {
	taken := r.everywhere && len(r.filters) == 0 || len(r.filters) > 0 && strings.HasPrefix(r.filters[0], "!")
	for _, filter := range r.filters {
		if pattern, negated := strings.CutPrefix(filter, "!"); selects(pattern, name, dir, from) {
			taken = !negated
		}
	}
	return taken
}

// selects reports whether a filter names a member or its directory. One that the repository does not give may name any.
// The dependencies that pnpm's dots add are left out.
func selects(filter, name, dir, from string) bool {
	filter, _, _ = strings.Cut(filter, "[")
	filter = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(filter, "..."), "..."), "^{}")
	if filter == "" || filter == "*" || strings.Contains(filter, "$") {
		return true
	}
	if at := model.Join(from, filter); glob(at, dir) || at == path.Dir(dir) {
		return true
	}
	return glob(filter, name) || glob(filter, path.Base(name))
}

func glob(pattern, name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
