package workspace

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/git"
)

// A trust is the revision that sets the terms of the gate. Nothing in the work tree, which is what
// the gate judges, may decide which of its files count.
type trust struct {
	top string
	// whole starts at the top level of the work tree, and rooted at the root.
	whole, rooted *engine.Snapshot
	// committed lists the files of the commit under check, from the top level.
	committed func() ([]string, error)
}

// openTrusting opens the files and the trusted revision, and moves the root to where that has it.
func (w *Workspace) openTrusting(ctx context.Context, options Options) (err error) {
	trusted, atTop := Revision{Name: *options.Trust}, w.history
	if w.trust.top = w.Top(); w.trust.top != w.Root {
		atTop = newHistory(git.Find(w.trust.top))
	}
	atTop.prepare(ctx, []Revision{trusted})
	likelyRoot, filesErr := w.Root, w.openFiles(ctx, options) // the root seldom moves, so this need not wait for git
	if w.trust.whole, err = w.snapshotIn(ctx, atTop, trusted); err != nil {
		return err
	}
	w.trust.committed = func() ([]string, error) {
		tree, err := atTop.tree(ctx, Revision{Name: "HEAD"})
		if err != nil {
			return nil, err
		}
		return tree.List()
	}
	if w.Root, w.Paths, err = locate(options, w.trust.marks); err != nil {
		return err
	}
	if w.Root != likelyRoot {
		w.Git = git.Find(w.Root)
		w.history = newHistory(w.Git)
		filesErr = w.openFiles(ctx, options)
	}
	if filesErr != nil {
		return filesErr
	}
	w.trust.rooted, err = w.At(ctx, trusted)
	return err
}

// RenamedSince says where the files of a revision have gone. Where git cannot say, none has moved.
func (w *Workspace) RenamedSince(ctx context.Context, revision string) engine.Renames {
	if w.Git == nil {
		return nil
	}
	commit, err := w.Commit(ctx, Revision{Name: revision})
	if err != nil {
		return nil
	}
	renames, _ := w.Git.Renames(ctx, commit)
	maps.DeleteFunc(renames, func(from, _ string) bool { return w.Snapshot.Listed(from) }) // made again, and not yet added
	return renames
}

func (t trust) marks(dir string) bool {
	inside, ok := t.pathOf(dir)
	return ok && (inside == "." || t.whole.Listed(path.Join(inside, config.Name)))
}

// changeMayHold reports whether the commit under check has a say in what lies at a path: it has the
// file, or a link or submodule above it, in any letter case.
func (t trust) changeMayHold(name string) bool {
	paths, err := t.committed()
	if err != nil {
		return true
	}
	steps := slices.Collect(format.Upward(name))
	return slices.ContainsFunc(paths, func(held string) bool {
		return slices.ContainsFunc(steps, func(step string) bool { return strings.EqualFold(step, held) })
	})
}

// pathOf returns an absolute path as the revision would have it, if it lies in the work tree.
// It follows the links that lead to the work tree, and none within.
func (t trust) pathOf(name string) (string, bool) {
	if t.whole == nil {
		return "", false
	}
	if dir := filepath.Dir(name); dir != name {
		if inside, ok := t.pathOf(dir); ok {
			return path.Join(inside, filepath.Base(name)), true
		}
	}
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", false
	}
	inside, err := filepath.Rel(t.top, resolved)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside)
}
