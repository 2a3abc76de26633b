package git

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

// A submodule is the commit of another repository that a tree records. It is read, when first
// needed, from the clone that is checked out in its place.
type submodule struct {
	open   func() (*Tree, error)
	opened *Tree
}

func (r *Repo) submodule(ctx context.Context, name, commit string) *submodule {
	s := &submodule{}
	s.open = sync.OnceValues(func() (*Tree, error) {
		dir, err := filepath.EvalSymlinks(filepath.Join(r.Dir, filepath.FromSlash(name)))
		inside, _ := filepath.Rel(r.Dir, dir) // the comparison fails if this does
		clone := Find(dir)
		if err != nil || !filepath.IsLocal(name) || filepath.ToSlash(inside) != name || clone == nil || clone.Top != dir {
			return nil, &engine.Absence{Cause: engine.SubmoduleNotCheckedOut, Submodule: name}
		}
		if s.opened, err = clone.Tree(ctx, commit); err != nil {
			return nil, &engine.Absence{Cause: engine.SubmoduleNotFetched, Submodule: name}
		}
		return s.opened, nil
	})
	return s
}

func (s *submodule) close() error {
	if s.opened == nil {
		return nil
	}
	return s.opened.Close()
}
