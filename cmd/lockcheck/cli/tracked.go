package cli

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// forgotten is what a run with --tracked leaves out, though git does not ignore it and it seems meant to be committed.
type forgotten struct {
	locks, settings []string
	// manifests are those that the locks answer for.
	manifests []string
}

func findForgotten(ctx context.Context, w *workspace.Workspace) (f forgotten, err error) {
	disk, err := w.WithUntracked(ctx)
	if err != nil {
		return f, err
	}
	for _, name := range disk.KnownPaths() {
		switch {
		case w.Snapshot.Listed(name):
		case name == config.Name || name == baseline.Name:
			f.settings = append(f.settings, name)
		case tools.Claims(name) && w.Snapshot.IsDir(path.Dir(name)):
			f.locks = append(f.locks, name)
		}
	}
	if len(f.locks) == 0 {
		return f, nil
	}
	for _, lock := range inputs.Locks.Get(disk) {
		if slices.Contains(f.locks, lock.File.Path) {
			for _, manifest := range lock.Manifests {
				f.manifests = append(f.manifests, manifest.File.Path)
			}
		}
	}
	return f, nil
}

// require makes lock-present an error for the manifests. It is opt-in because a library may have no
// lock on purpose, but these have one. What the user has said of the rule still holds.
func (f forgotten) require(job *engine.Job) {
	rule := job.Registry.Rule("lock-present")
	if rule == nil || len(f.manifests) == 0 || job.Selection.Preset == engine.None {
		return
	}
	var globs []string
	for _, name := range f.manifests {
		globs = append(globs, config.LiteralGlob(name))
	}
	job.Selection.Changes = slices.Concat([]engine.Change{{Enable: []string{rule.Name}, Paths: globs}}, job.Selection.Changes)
	if _, set := job.Severity[rule]; !set {
		asError := engine.PathSeverity{Paths: globs, Severity: map[*engine.Rule]engine.Severity{rule: engine.Error}}
		job.SeverityByPath = slices.Concat([]engine.PathSeverity{asError}, job.SeverityByPath)
	}
}

// explain names the files, since a finding calls a lock missing that the user can see.
func (f forgotten) explain(out io.Writer, w *workspace.Workspace) {
	for _, name := range slices.Concat(f.settings, f.locks) {
		complain(out, fmt.Errorf("%s does not count until you `git add` it; if it is not to be committed, have git ignore it", display(w, name)))
	}
}
