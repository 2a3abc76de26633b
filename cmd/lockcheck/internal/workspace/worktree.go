package workspace

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/git"
)

// workTree is a directory with its own idea of which files belong to it, on disk or not.
type workTree struct {
	*engine.Dir
	list   func() (*listing, error)
	listed atomic.Pointer[listing] // nil until the first List
}

type listing struct {
	git.Listing
	// allUntracked, unless nil, also searches the directories that the listing passed over.
	allUntracked func() []string
}

func (t *workTree) List() ([]string, error) {
	l, err := t.list()
	if err != nil {
		return nil, err
	}
	t.listed.Store(l)
	return l.Paths, nil
}

func (t *workTree) Untracked() []string {
	switch l := t.listed.Load(); {
	case l == nil:
		return nil
	case l.allUntracked != nil:
		return l.allUntracked()
	default:
		return l.Untracked
	}
}

func (t *workTree) Submodules() []string {
	if l := t.listed.Load(); l != nil {
		return l.Submodules
	}
	return nil
}

// Stat tells what the checkout leaves out from what the repository does not have.
func (t *workTree) Stat(name string) (engine.Info, error) {
	info, err := t.Dir.Stat(name)
	l := t.listed.Load()
	if l == nil || len(l.Skipped)+len(l.Submodules) == 0 || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, engine.ErrDangling) {
		return info, err
	}
	target, linkErr := git.Follow(name, t.readLink)
	if linkErr != nil {
		return info, err
	}
	if holdsAny(l.Skipped, target) || holdsAny(l.Submodules, target) || has(l.Submodules, target) {
		return engine.Info{Dir: true}, nil
	}
	for at := range format.Upward(target) {
		if has(l.Skipped, at) && (at == target || !t.exists(at)) {
			return engine.Info{}, &engine.Absence{Cause: engine.SparseCheckout}
		}
		if has(l.Submodules, at) {
			if empty := t.emptySubmodule(at, target); empty != "" {
				return engine.Info{}, &engine.Absence{Cause: engine.SubmoduleNotCheckedOut, Submodule: empty}
			}
		}
	}
	return info, err
}

func (t *workTree) readLink(name string) (string, error) {
	text, _ := t.Root().Readlink(name) // it fails for all but a link
	return filepath.ToSlash(text), nil
}

func (t *workTree) exists(name string) bool {
	_, err := t.Root().Lstat(name)
	return err == nil
}

// emptySubmodule returns the submodule above a path that is not checked out: the given one, or one
// inside it. Those are the only empty directories that git makes.
func (t *workTree) emptySubmodule(submodule, name string) string {
	for dir := range format.Upward(path.Dir(name)) {
		if info, err := t.Dir.Stat(dir); err == nil {
			if info.Dir && t.isEmpty(dir) {
				return dir
			}
			return ""
		}
		if dir == submodule {
			break
		}
	}
	return submodule
}

func (t *workTree) isEmpty(name string) bool {
	dir, err := t.Root().Open(name)
	if err != nil {
		return false
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// holdsAny reports whether one of the sorted paths lies below dir.
func holdsAny(sorted []string, dir string) bool {
	i, _ := slices.BinarySearch(sorted, dir+"/")
	return i < len(sorted) && strings.HasPrefix(sorted[i], dir+"/")
}
