package workspace

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/git"
)

func (w *Workspace) workTree(ctx context.Context) *workTree {
	return &workTree{Dir: w.Dir, list: func() (*listing, error) { return w.list(ctx) }}
}

// list asks git where it can, and walks the directory where it cannot. A file that the user
// named belongs even if git ignores it.
func (w *Workspace) list(ctx context.Context) (*listing, error) {
	if w.shallow {
		return walked(w.listShallow())
	}
	if w.Git == nil {
		return walked(w.Dir.List())
	}
	files, err := w.Git.Files(ctx, w.unsearched()...)
	if errors.Is(err, git.ErrNoRepository) || err == nil && len(files.Paths) == 0 && w.Root != w.Git.Top { // the root is ignored
		return walked(w.Dir.List())
	} else if err != nil {
		return nil, err
	}
	l := &listing{Listing: *files}
	if len(w.unsearched()) > 0 {
		l.allUntracked = sync.OnceValue(func() []string {
			names, _ := w.Git.Untracked(ctx) // where git cannot say, every listed file counts
			return names
		})
	}
	for _, named := range w.Paths {
		if info, err := w.Dir.Stat(named); err != nil || !info.Dir {
			l.Paths = append(l.Paths, named)
		}
	}
	return l, nil
}

func walked(paths []string, err error) (*listing, error) {
	return &listing{Listing: git.Listing{Paths: paths}}, err
}

// unsearched names the directories in which git need not look for new files until a reader asks,
// since discovery passes over them. That search can take longer than the lint.
func (w *Workspace) unsearched() []string {
	named := slices.ContainsFunc(w.Paths, func(name string) bool { return name != "." })
	if !w.linting || named || w.deepMembers || len(w.Config.Include) > 0 || w.Git == nil || w.Root != w.Git.Top {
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
