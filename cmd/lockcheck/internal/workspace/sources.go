package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/claims"
	"github.com/lockcheck/lockcheck/internal/git"
)

// workTree is a directory with its own idea of which files belong to it.
type workTree struct {
	*engine.Dir
	list      func() ([]string, error)
	untracked atomic.Pointer[func() []string]
	ask       func() []string
}

func (w *Workspace) workTree(ctx context.Context) *workTree {
	return &workTree{Dir: w.Dir, list: func() ([]string, error) { return w.list(ctx) }, ask: func() []string {
		if w.Git == nil {
			return nil
		}
		names, _ := w.Git.Untracked(ctx) // where git cannot say, every listed file counts
		return names
	}}
}

// List also forgets what was untracked, since it is called again for each new snapshot.
func (t *workTree) List() ([]string, error) {
	t.untracked.Store(new(sync.OnceValue(t.ask)))
	return t.list()
}

func (t *workTree) Untracked() []string { return (*t.untracked.Load())() }

// list asks git where it can, and walks the directory where it cannot. A file that the user
// named belongs even if git ignores it.
func (w *Workspace) list(ctx context.Context) ([]string, error) {
	if w.shallow {
		return w.listShallow()
	}
	if w.Git == nil {
		return w.Dir.List()
	}
	paths, err := w.Git.Files(ctx, w.unsearched()...)
	if errors.Is(err, git.ErrNoRepository) || err == nil && len(paths) == 0 && w.Root != w.Git.Top { // the root is ignored
		return w.Dir.List()
	}
	for _, named := range w.Paths {
		if info, err := w.Dir.Stat(named); err != nil || !info.Dir {
			paths = append(paths, named)
		}
	}
	return paths, err
}

// unsearched names the directories in which git need not look for new files, since a lint would pass
// over them. That search can take longer than the lint.
func (w *Workspace) unsearched() []string {
	named := slices.ContainsFunc(w.Paths, func(name string) bool { return name != "." })
	configured := len(w.Config.Include) > 0 || len(w.Config.Settings[claims.Setting].List) > 0
	if !w.linting || named || configured || w.Git == nil || w.Root != w.Git.Top {
		return nil
	}
	return engine.ForeignDirs()
}

func (w *Workspace) listShallow() ([]string, error) {
	entries, err := fs.ReadDir(w.Dir.Root().FS(), ".")
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() {
			paths = append(paths, entry.Name())
		}
	}
	return paths, err
}

// MergeBase returns the snapshot of the commit from which HEAD and a revision parted.
func (w *Workspace) MergeBase(ctx context.Context, revision string) (*engine.Snapshot, error) {
	return w.history(ctx, revision, (*git.Repo).MergeBase)
}

// Revision returns the snapshot of a commit.
func (w *Workspace) Revision(ctx context.Context, revision string) (*engine.Snapshot, error) {
	return w.history(ctx, revision, (*git.Repo).Commit)
}

func (w *Workspace) history(
	ctx context.Context, revision string, find func(*git.Repo, context.Context, string) (string, error),
) (*engine.Snapshot, error) {
	if w.Git == nil {
		return nil, fmt.Errorf("cannot read revision %q: %w", revision, git.ErrNoRepository)
	}
	commit, err := find(w.Git, ctx, revision)
	if err != nil {
		return nil, err
	}
	tree, err := w.Git.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	w.closers = append(w.closers, tree)
	return engine.NewSnapshot(tree, w.SnapshotOptions())
}
