package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/git"
)

// trackedTree is a work tree without the files that the next commit will lack. They are not merely
// unlisted, since a lock that was never added would still be found beside its manifest.
type trackedTree struct{ *workTree }

// source returns the files of the work tree, or only the tracked ones.
func (w *Workspace) source(ctx context.Context, tracked bool) (_ engine.Source, err error) {
	if !tracked {
		return w.workTree(ctx), nil
	}
	if w.Git == nil {
		return nil, fmt.Errorf("--tracked: %w", git.ErrNoRepository)
	}
	if w.Git, err = w.Git.Committing(ctx); err != nil {
		return nil, err
	}
	return trackedTree{&workTree{Dir: w.Dir, list: func() (*listing, error) {
		files, err := w.Git.Staged(ctx)
		if err != nil {
			return nil, err
		}
		return &listing{Listing: *files}, nil
	}}}, nil
}

func (t trackedTree) Stat(name string) (engine.Info, error) {
	l := t.listed.Load()
	info, err := t.workTree.Stat(name)
	if l == nil || info.Target == "" && l.holds(name) {
		return info, err
	}
	// The path may be a link or go through one, and each step must be tracked.
	_, linkErr := git.Follow(name, func(step string) (string, error) {
		if !l.holds(step) {
			return "", fs.ErrNotExist
		}
		return t.readLink(step)
	})
	switch {
	case !errors.Is(linkErr, fs.ErrNotExist):
		return info, err
	case l.holds(name):
		return engine.Info{}, engine.ErrDangling
	}
	return engine.Info{}, fs.ErrNotExist
}

// holds reports whether a path is listed, has a listed one below it, or lies in a submodule.
func (l *listing) holds(name string) bool {
	return name == "." || has(l.Paths, name) || holdsAny(l.Paths, name) ||
		slices.ContainsFunc(slices.Collect(format.Upward(name)), func(dir string) bool { return has(l.Submodules, dir) })
}

// WithUntracked returns the snapshot that the workspace would have without [Options.Tracked].
func (w *Workspace) WithUntracked(ctx context.Context) (*engine.Snapshot, error) {
	return engine.NewSnapshot(w.workTree(ctx), w.SnapshotOptions())
}
