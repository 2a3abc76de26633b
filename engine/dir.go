package engine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"
)

// The errors of a link that cannot be followed.
var (
	ErrDangling = errors.New("it is a link that dangles or loops")
	ErrOutside  = errors.New("it is a link that leads out of the root")
)

// A Dir is a [Source] on disk. No access through it leaves the directory.
type Dir struct {
	root     *os.Root
	resolved string // the directory's path with links resolved
}

// OpenDir opens a directory as a source.
func OpenDir(dir string) (*Dir, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	if resolved, err = filepath.Abs(resolved); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(resolved)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, resolved: resolved}, nil
}

// Root returns the directory, for access that stays inside it.
func (d *Dir) Root() *os.Root { return d.root }

// Close releases the directory.
func (d *Dir) Close() error { return d.root.Close() }

// List walks the directory, without following links or entering .git. It does without io/fs,
// which refuses a name that is not UTF-8.
func (d *Dir) List() ([]string, error) {
	var paths []string
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		entries, err := d.entries(dirs[0])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := path.Join(dirs[0], entry.Name()); !entry.IsDir() {
				paths = append(paths, name)
			} else if entry.Name() != ".git" {
				dirs = append(dirs, name)
			}
		}
	}
	slices.Sort(paths)
	return paths, nil
}

func (d *Dir) entries(name string) ([]fs.DirEntry, error) {
	dir, err := d.root.Open(name)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

// Stat describes a path. A link that dangles, loops or leaves the directory is an error.
func (d *Dir) Stat(name string) (Info, error) {
	info, err := d.root.Lstat(name)
	switch {
	case errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.EINVAL):
		return Info{}, fs.ErrNotExist
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return Info{}, err
	case err == nil && info.Mode()&fs.ModeSymlink == 0:
		return describe(info, "")
	}
	// The path is a link, or goes through one that the root will not follow.
	resolved, err := filepath.EvalSymlinks(filepath.Join(d.resolved, filepath.FromSlash(name)))
	if err != nil {
		return Info{}, ErrDangling
	}
	target, err := filepath.Rel(d.resolved, resolved)
	if err != nil || !filepath.IsLocal(target) {
		return Info{}, ErrOutside
	}
	if info, err = d.root.Stat(target); err != nil {
		return Info{}, err
	}
	return describe(info, filepath.ToSlash(target))
}

func describe(info fs.FileInfo, target string) (Info, error) {
	if !info.IsDir() && !info.Mode().IsRegular() {
		return Info{}, errors.New("it is not a regular file")
	}
	return Info{Size: info.Size(), Dir: info.IsDir(), Target: target, Modified: info.ModTime().UnixNano()}, nil
}

// Open opens a file that Stat has found to be regular. Should a FIFO have taken its place since, it does not block.
func (d *Dir) Open(name string) (io.ReadCloser, error) {
	return d.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
