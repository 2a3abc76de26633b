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
	repo       *Repo
	commit     string
	blobs      map[string]blob
	dirs       map[string]bool
	submodules map[string]*submodule
	objects    *objectReader
	lfs        lfsStore
}

type blob struct {
	id   string
	link bool
}

// Tree lists a commit. Close the tree to end the git processes behind it.
func (r *Repo) Tree(ctx context.Context, commit string) (*Tree, error) {
	listing, err := r.output(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	t := &Tree{
		repo: r, commit: commit,
		blobs: map[string]blob{}, dirs: map[string]bool{".": true}, submodules: map[string]*submodule{},
		objects: newObjectReader(ctx, r), lfs: newLFSStore(ctx, r),
	}
	for _, record := range records(listing) {
		meta, name, _ := strings.Cut(record, "\t")
		switch fields := strings.Fields(meta); { // mode, type, id
		case len(fields) != 3 || path.IsAbs(name):
			continue
		case fields[0] == submoduleMode:
			t.submodules[name], t.dirs[name] = r.submodule(ctx, name, fields[2]), true
		default:
			t.blobs[name] = blob{id: fields[2], link: fields[0] == "120000"}
		}
		for dir := path.Dir(name); !t.dirs[dir]; dir = path.Dir(dir) {
			t.dirs[dir] = true
		}
	}
	return t, nil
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
	return slices.AppendSeq(t.Submodules(), maps.Keys(t.blobs)), nil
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
	if err != nil || owner.dirs[inside] {
		return engine.Info{Dir: err == nil}, err
	}
	var info engine.Info
	b, found := owner.blobs[inside]
	switch link := t.blobs[name].link; {
	case !found && link:
		return info, engine.ErrDangling
	case !found:
		return info, fs.ErrNotExist
	case link:
		info.Target = target
	}
	info.Size, err = owner.size(b)
	return info, err
}

func (t *Tree) size(b blob) (int64, error) {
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
	content, err := owner.objects.read(owner.blobs[inside].id)
	if mayPoint(int64(len(content))) {
		if stored, _ := owner.lfs.find(content); stored != "" {
			return os.Open(stored)
		}
	}
	return io.NopCloser(strings.NewReader(content)), err
}

func (t *Tree) readLink(name string) (string, error) {
	owner, inside, err := t.owner(name)
	if err != nil || !owner.blobs[inside].link {
		return "", err
	}
	return owner.objects.read(owner.blobs[inside].id)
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
