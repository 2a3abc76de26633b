package workspace

import (
	"context"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/once"
	"github.com/lockcheck/lockcheck/internal/git"
)

// A Revision names a commit.
type Revision struct {
	Name string
	// Parted means the commit from which that one and HEAD parted.
	Parted bool
}

// A history reads the commits of one directory. A gate names the same one up to three times, so git is asked each thing once.
type history struct {
	repo      *git.Repo
	commits   once.Attempts[Revision, string]
	trees     once.Attempts[string, *git.Tree]
	snapshots map[*git.Tree]*engine.Snapshot
}

func newHistory(repo *git.Repo) *history {
	return &history{repo: repo, snapshots: map[*git.Tree]*engine.Snapshot{}}
}

func (h *history) commit(ctx context.Context, r Revision) (string, error) {
	return h.commits.Get(r, func() (string, error) {
		switch {
		case h.repo == nil:
			return "", fmt.Errorf("cannot read revision %q: %w", r.Name, git.ErrNoRepository)
		case r.Parted:
			return h.repo.MergeBase(ctx, r.Name)
		}
		return h.repo.Commit(ctx, r.Name)
	})
}

func (h *history) tree(ctx context.Context, r Revision) (*git.Tree, error) {
	commit, err := h.commit(ctx, r)
	if err != nil {
		return nil, err
	}
	return h.trees.Get(commit, func() (*git.Tree, error) { return h.repo.Tree(ctx, commit) })
}

// prepare starts to list commits, so that git does that while it lists the work tree.
// An error is left for the one who asks for the commit.
func (h *history) prepare(ctx context.Context, revisions []Revision) {
	for _, r := range revisions {
		go h.tree(ctx, r) //nolint:errcheck // see above
	}
}

// At returns the snapshot of a commit. It shares with the work tree the files that are the same in both.
func (w *Workspace) At(ctx context.Context, r Revision) (*engine.Snapshot, error) {
	return w.snapshotIn(ctx, w.history, r)
}

func (w *Workspace) snapshotIn(ctx context.Context, h *history, r Revision) (*engine.Snapshot, error) {
	tree, err := h.tree(ctx, r)
	if err != nil {
		return nil, err
	}
	if h.snapshots[tree] == nil {
		w.closers = append(w.closers, tree)
		if h.snapshots[tree], err = engine.NewSnapshot(newSharedTree(ctx, w, h.repo, tree), w.SnapshotOptions()); err != nil {
			return nil, err
		}
	}
	return h.snapshots[tree], nil
}

// configureHistory puts the commits that were opened for the configuration under it.
func (w *Workspace) configureHistory() {
	for tree, s := range w.history.snapshots {
		if w.history.snapshots[tree] = s.Under(w.SnapshotOptions()); s == w.trust.rooted {
			w.trust.rooted = w.history.snapshots[tree]
		}
	}
}

// Commit returns the id of a commit.
func (w *Workspace) Commit(ctx context.Context, r Revision) (string, error) {
	return w.history.commit(ctx, r)
}
