package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A Tree is the files of one commit, as an [engine.Source]. They come straight from git's
// objects, so no filter or checkout is involved.
type Tree struct {
	blobs   map[string]blob
	dirs    map[string]bool
	objects *objectReader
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
	t := &Tree{blobs: map[string]blob{}, dirs: map[string]bool{".": true}, objects: newObjectReader(ctx, r)}
	for _, record := range records(listing) {
		meta, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(meta) // mode, type, id
		if len(fields) != 3 || fields[1] != "blob" || path.IsAbs(name) {
			continue
		}
		t.blobs[name] = blob{id: fields[2], link: fields[0] == "120000"}
		for dir := path.Dir(name); !t.dirs[dir]; dir = path.Dir(dir) {
			t.dirs[dir] = true
		}
	}
	return t, nil
}

// Close ends the processes that read objects.
func (t *Tree) Close() error { return t.objects.close() }

// List implements [engine.Source].
func (t *Tree) List() ([]string, error) { return slices.Collect(maps.Keys(t.blobs)), nil }

// Stat implements [engine.Source].
func (t *Tree) Stat(name string) (engine.Info, error) {
	target, err := t.follow(name)
	if err != nil || t.dirs[target] {
		return engine.Info{Dir: err == nil}, err
	}
	var info engine.Info
	if target != name {
		info.Target = target
	}
	info.Size, err = t.objects.size(t.blobs[target].id)
	return info, err
}

// Open implements [engine.Source].
func (t *Tree) Open(name string) (io.ReadCloser, error) {
	target, err := t.follow(name)
	if err != nil {
		return nil, err
	}
	content, err := t.objects.read(t.blobs[target].id)
	return io.NopCloser(strings.NewReader(content)), err
}

const maxLinks = 40

// follow returns the file or directory that a path leads to.
func (t *Tree) follow(name string) (string, error) {
	for hops := range maxLinks {
		b, found := t.blobs[name]
		switch {
		case t.dirs[name], found && !b.link:
			return name, nil
		case !found && hops == 0:
			return "", fs.ErrNotExist
		case !found:
			return "", errors.New("it is a link that dangles or leads out of the root")
		}
		target, err := t.objects.read(b.id)
		if err != nil {
			return "", err
		}
		if name = path.Join(path.Dir(name), target); path.IsAbs(target) {
			name = target
		}
	}
	return "", errors.New("it is a link that loops")
}
