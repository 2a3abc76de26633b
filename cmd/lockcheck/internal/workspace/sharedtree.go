package workspace

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/once"
	"github.com/lockcheck/lockcheck/internal/git"
)

const (
	// smallFile is the size up to which a file is read as a whole by whatever looks at it.
	smallFile = 64 << 10
	// hashBudget is how many bytes of larger files take about as long to hash as git takes to list its index.
	hashBudget = 8 << 20
)

// A sharedTree is a commit that borrows from the work tree the files that have not changed since.
type sharedTree struct {
	*git.Tree
	w    *Workspace
	dir  string
	same once.Attempts[*engine.File, bool]

	hashed atomic.Int64
	index  func() git.Index
}

func newSharedTree(ctx context.Context, w *Workspace, repo *git.Repo, tree *git.Tree) *sharedTree {
	return &sharedTree{Tree: tree, w: w, dir: repo.Dir, index: sync.OnceValue(func() git.Index { return repo.Index(ctx) })}
}

// Borrow gives a snapshot of the commit the work tree's file, if that has the same bytes, and else nil.
func (t *sharedTree) Borrow(name string) *engine.File {
	id := t.FileID(name)
	if id == "" || t.dir != t.w.Root || t.w.Snapshot == nil {
		return nil
	}
	f := t.w.Snapshot.File(name)
	if f == nil || f.Target() != "" || f.Absence() != nil {
		return nil
	}
	if same, err := t.same.Get(f, func() (bool, error) { return t.hasID(f, id) }); err != nil || !same {
		return nil
	}
	return f
}

func (t *sharedTree) hasID(f *engine.File, id string) (bool, error) {
	if f.Size() <= smallFile {
		raw, err := f.Raw()
		if err != nil {
			return false, err
		}
		return git.HasID(strings.NewReader(raw), f.Size(), id)
	}
	// Of most large files only the start is ever read. A named one may have come from standard input.
	if t.hashed.Add(f.Size()) > hashBudget && !slices.Contains(t.w.Paths, f.Path) {
		if info, err := t.w.Dir.Stat(f.Path); err == nil && t.index().ID(f.Path, info) == id {
			return true, nil
		}
	}
	r, err := f.Open()
	if err != nil {
		return false, err
	}
	defer r.Close()
	return git.HasID(io.LimitReader(r, f.Size()), f.Size(), id)
}
