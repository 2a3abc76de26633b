// Package leftover finds the locks that a project has kept although another package manager, or
// its workspace, has taken over.
package leftover

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// Used names the locks that something installs from which the repository does not show.
var Used = &engine.Setting{
	Owner: "leftover-lock", Key: "used", Kind: engine.WordsSetting,
	Doc: "Globs of the locks that something outside the repository installs from. They are checked like any other.",
}

// A candidate is a lock of a package manager that has rivals.
type candidate struct {
	file *engine.File
	tool *locks.Tool
	lock *model.Lock // nil if it cannot be read
}

type finder struct {
	*engine.Snapshot
	jobs     *engine.Loader[[]*model.Job]
	installs *engine.Loader[[]*model.Install]
	byDir    map[string][]candidate
}

// Find returns the leftovers among the files of locks, of which read are the readable ones. It loads
// the jobs and installs only where a project has two locks.
func Find(s *engine.Snapshot, files []*engine.File, read []*model.Lock, jobs *engine.Loader[[]*model.Job], installs *engine.Loader[[]*model.Install]) []model.Leftover {
	f := finder{s, jobs, installs, map[string][]candidate{}}
	lockOf := make(map[*engine.File]*model.Lock, len(read))
	for _, lock := range read {
		lockOf[lock.File] = lock
	}
	var all []candidate
	for _, file := range files {
		if tool := tools.ForLock(file.Path); hasRivals(tool) && tools.Claims(file.Path) && file.Absence() == nil {
			c := candidate{file, tool, lockOf[file]}
			all, f.byDir[file.Dir()] = append(all, c), append(f.byDir[file.Dir()], c)
		}
	}
	var found []model.Leftover
	for _, c := range all {
		// A shrinkwrap is published, and so installed from by whoever uses the package.
		if leftover, ok := f.superseded(c); ok && c.file.Name() != "npm-shrinkwrap.json" && !f.used(c) {
			found = append(found, leftover)
		}
	}
	return found
}

func hasRivals(tool *locks.Tool) bool {
	return tool.Enforce != "" && (tool.Ecosystem.Name == model.NPM || tool.Ecosystem.Name == model.PyPI)
}

// superseded looks for the lock that has taken the place of another, beside it or at the root of its workspace.
func (f finder) superseded(old candidate) (model.Leftover, bool) {
	for dir := range format.Upward(old.file.Dir()) {
		for _, next := range f.byDir[dir] {
			if next.lock == nil || next.file == old.file || !f.coversProject(next, old) {
				continue
			}
			if why := f.evidence(next, old); why.Message != "" {
				return model.Leftover{File: old.file, Successor: next.lock, Why: why}, true
			}
		}
	}
	return model.Leftover{}, false
}

// coversProject reports whether a lock is for the same project as an older one.
func (f finder) coversProject(next, old candidate) bool {
	dir, manifest := old.file.Dir(), old.tool.Manifests[0]
	switch {
	case next.tool.Ecosystem != old.tool.Ecosystem, next.tool == old.tool:
		return false
	case next.file.Dir() == dir: // a Pipfile may be for other packages than the pyproject.toml beside it
		return next.tool.Manifests[0] == manifest || !f.Listed(path.Join(dir, manifest))
	case next.tool.Ecosystem.Name != model.NPM, !old.stale(): // a member that keeps its lock in step may also be installed alone
		return false
	}
	compared := func(m *model.Manifest) bool { return m.File.Path == path.Join(dir, manifest) }
	return slices.ContainsFunc(next.lock.Manifests, compared) && f.isMember(next, dir)
}

// isMember tells a member of a lock's workspace from a folder that is only depended on.
func (f finder) isMember(root candidate, dir string) bool {
	at := root.file.Dir()
	membership, globs := js.NpmMembers, js.ManifestIn(f.Snapshot, at).Workspaces()
	if root.tool == &pnpm.Tool {
		membership, globs = js.PnpmMembers, pnpm.Workspaces(f.Snapshot, f.Beside(root.file, pnpm.Tool.WorkspaceFile))
	}
	return js.ByDir(membership.Projects(f.Snapshot, at, globs))[strings.TrimPrefix(dir, at+"/")] != nil
}

// stale reports whether nothing shows that the lock is kept up to date.
func (c candidate) stale() bool { return c.lock == nil || c.lock.Drifted() }

// evidence says what shows that the project uses the next lock and not the old one. It is zero if nothing does.
func (f finder) evidence(next, old candidate) engine.Note {
	switch declared := f.declared(next, old); {
	case declared.Value != "" && declared.Value != next.tool.Name:
		return engine.Note{}
	case next.file.Dir() != old.file.Dir():
		return engine.Note{Span: next.file.Whole(), Message: "the project is in the workspace of " + next.file.Path}
	case declared.Value != "":
		return engine.Note{Span: declared.Span, Message: "the project declares " + next.tool.Name}
	}
	if old.stale() {
		for _, install := range f.installs.Get(f.Snapshot) {
			if slices.Contains(install.Locks, next.file.Path) && install.Command.Job.Kind != model.Standalone {
				return engine.Note{Span: install.Command.Span, Message: "the project is installed with " + next.tool.Name}
			}
		}
	}
	return engine.Note{}
}

// declared returns the package manager that the project of an old lock names.
func (f finder) declared(next, old candidate) model.Text {
	if old.tool.Ecosystem.Name == model.NPM {
		return js.DeclaredTool(f.Snapshot, old.file.Dir())
	}
	// A table of one tool proves something only where the other has no trace. uv needs none.
	p := python.ProjectIn(f.Snapshot, old.file.Dir())
	if p == nil || p.Tool(next.tool.Name) == nil || !old.stale() || strings.Contains(p.File.Text(), old.tool.Name) || old.tool.Name == "uv" && p.Name.Value != "" {
		return model.Text{}
	}
	return model.Text{Value: next.tool.Name, Span: p.Tool(next.tool.Name).Span()}
}

// used reports whether anything may install from a lock.
func (f finder) used(c candidate) bool {
	if engine.MatchAny(Used.Get(f.Snapshot).List, c.file.Path) {
		return true
	}
	return slices.ContainsFunc(f.installs.Get(f.Snapshot), func(install *model.Install) bool {
		untraced := install.Command.Name == c.tool.Name && install.Verdict == model.Unknowable && len(install.Locks) == 0
		return slices.Contains(install.Locks, c.file.Path) || untraced && f.mayRunIn(install.Command, c.file.Dir())
	}) || slices.ContainsFunc(f.jobs.Get(f.Snapshot), func(job *model.Job) bool {
		return slices.ContainsFunc(job.Commands, func(cmd *model.Command) bool {
			return cmd.Is(c.tool.Name+" export") && f.mayRunIn(cmd, c.file.Dir())
		})
	})
}

func (f finder) mayRunIn(c *model.Command, dir string) bool {
	at, presence := c.Locate(f.Snapshot, ".")
	return presence != model.Present || at == dir
}
