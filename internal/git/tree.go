package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A Tree is the files of one commit, as an [engine.Source]. They come straight from git's
// objects and those of Git LFS, so no filter or checkout is involved.
type Tree struct {
	repo   *Repo
	commit string
	// entries are sorted by path, and have the submodules too.
	entries    []treeEntry
	submodules map[string]*submodule
	objects    *objectReader
	lfs        lfsStore
}

type treeEntry struct{ path, mode, id string }

func (e treeEntry) isLink() bool { return e.mode == "120000" }

func comparePath(e treeEntry, name string) int { return strings.Compare(e.path, name) }

// Tree lists a commit. Close the tree to end the git processes behind it.
func (r *Repo) Tree(ctx context.Context, commit string) (*Tree, error) {
	listing, err := r.output(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	t := &Tree{
		repo: r, commit: commit, entries: make([]treeEntry, 0, strings.Count(listing, "\x00")),
		submodules: map[string]*submodule{}, objects: newObjectReader(ctx, r), lfs: newLFSStore(ctx, r),
	}
	for record := range strings.SplitSeq(listing, "\x00") {
		meta, name, _ := strings.Cut(record, "\t") // mode, type, id
		if name == "" || path.IsAbs(name) {
			continue
		}
		mode, _, _ := strings.Cut(meta, " ")
		e := treeEntry{name, mode, meta[strings.LastIndexByte(meta, ' ')+1:]}
		if t.entries = append(t.entries, e); mode == submoduleMode {
			t.submodules[name] = r.submodule(ctx, name, e.id)
		}
	}
	slices.SortStableFunc(t.entries, func(a, b treeEntry) int { return comparePath(a, b.path) }) // only a malformed tree needs it
	return t, nil
}

// blob returns the file or link at a path, and whether there is one.
func (t *Tree) blob(name string) (treeEntry, bool) {
	i, found := slices.BinarySearchFunc(t.entries, name, comparePath)
	if !found || t.entries[i].mode == submoduleMode {
		return treeEntry{}, false
	}
	return t.entries[i], true
}

func (t *Tree) isDir(name string) bool {
	i, _ := slices.BinarySearchFunc(t.entries, name+"/", comparePath)
	return name == "." || t.submodules[name] != nil || i < len(t.entries) && strings.HasPrefix(t.entries[i].path, name+"/")
}

// FileID returns the id of the regular file at a path, or "".
func (t *Tree) FileID(name string) string {
	if b, _ := t.blob(name); !b.isLink() {
		return b.id
	}
	return ""
}

// Close ends the processes that read objects.
func (t *Tree) Close() error {
	errs := []error{t.objects.close()}
	for _, s := range t.submodules {
		errs = append(errs, s.close())
	}
	return errors.Join(errs...)
}

// List implements [engine.Source].
func (t *Tree) List() ([]string, error) {
	paths := make([]string, len(t.entries))
	for i, e := range t.entries {
		paths[i] = e.path
	}
	return paths, nil
}

// Submodules returns the paths of the submodules, for [engine.Snapshot.Glob].
func (t *Tree) Submodules() []string { return slices.Collect(maps.Keys(t.submodules)) }

// Stat implements [engine.Source].
func (t *Tree) Stat(name string) (engine.Info, error) {
	target, err := Follow(name, t.readLink)
	if err != nil {
		return engine.Info{}, err
	}
	owner, inside, err := t.owner(target)
	if err != nil || owner.isDir(inside) {
		return engine.Info{Dir: err == nil}, err
	}
	var info engine.Info
	b, found := owner.blob(inside)
	switch named, _ := t.blob(name); {
	case !found && named.isLink():
		return info, engine.ErrDangling
	case !found:
		return info, fs.ErrNotExist
	case named.isLink():
		info.Target = target
	}
	info.Size, err = owner.size(b)
	return info, err
}

func (t *Tree) size(b treeEntry) (int64, error) {
	size, err := t.objects.size(b.id)
	if err != nil || !mayPoint(size) {
		return size, err
	}
	content, err := t.objects.read(b.id)
	if stored, size := t.lfs.find(content); stored != "" {
		return size, nil
	}
	return size, err
}

// Open implements [engine.Source].
func (t *Tree) Open(name string) (io.ReadCloser, error) {
	target, err := Follow(name, t.readLink)
	if err != nil {
		return nil, err
	}
	owner, inside, err := t.owner(target)
	if err != nil {
		return nil, err
	}
	b, _ := owner.blob(inside)
	content, err := owner.objects.read(b.id)
	if mayPoint(int64(len(content))) {
		if stored, _ := owner.lfs.find(content); stored != "" {
			return os.Open(stored)
		}
	}
	return io.NopCloser(strings.NewReader(content)), err
}

func (t *Tree) readLink(name string) (string, error) {
	owner, inside, err := t.owner(name)
	if err != nil {
		return "", err
	}
	if b, _ := owner.blob(inside); b.isLink() {
		return owner.objects.read(b.id)
	}
	return "", nil
}

// owner returns the tree that holds a path, which may be that of a submodule, and the path in it.
func (t *Tree) owner(name string) (*Tree, string, error) {
	for i := 0; i < len(name) && len(t.submodules) > 0; i++ {
		if name[i] != '/' || t.submodules[name[:i]] == nil {
			continue
		}
		inner, err := t.submodules[name[:i]].open()
		if err != nil {
			return nil, "", err
		}
		return inner.owner(name[i+1:])
	}
	return t, name, nil
}
