package workspace

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

const workflows = ".github/workflows"

// hasDeepMembers reports whether the root is a JavaScript workspace whose members may lie at any depth.
// Every directory must then be searched for new files, and to do so at once saves a second run of git.
func hasDeepMembers(s *engine.Snapshot) bool {
	deep := func(glob string) bool { return strings.Contains(glob, "**") && !strings.Contains(glob, "!") }
	if f := s.File(pnpm.Tool.WorkspaceFile); f != nil {
		return f.Size() < 1<<20 && slices.ContainsFunc(strings.Split(f.Text(), "\n"), deep)
	}
	m := js.ManifestIn(s, ".")
	return m != nil && slices.ContainsFunc(m.Workspaces(), deep)
}

// prepare starts to parse the costly files whose places are known, since a run would otherwise
// spend a quarter of its time waiting for git's list. A file that is not on it leaves no trace.
func (w *Workspace) prepare(s *engine.Snapshot) {
	var work []func()
	add := func(name string, parse func(*engine.File)) {
		if f := s.File(name); f != nil {
			work = append(work, func() { parse(f) })
		}
	}
	for _, tool := range tools.All {
		if tool.Prepare != nil {
			add(tool.Locks[0], tool.Prepare)
		}
	}
	var entries []fs.DirEntry
	if s.IsDir(workflows) { // to open a pipe of that name would block
		entries, _ = fs.ReadDir(w.Dir.Root().FS(), workflows) // what is missed here is parsed later
	}
	for _, entry := range entries {
		if name := path.Join(workflows, entry.Name()); workflow.Named(name) {
			add(name, workflow.Parser.Prepare)
		}
	}
	go func() {
		for _, do := range work {
			do()
		}
	}()
}
