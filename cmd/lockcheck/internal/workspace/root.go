package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
)

// A marker reports whether a directory is marked as a root.
type marker func(dir string) bool

func markedOnDisk(dir string) bool {
	return exists(filepath.Join(dir, config.Name)) || exists(filepath.Join(dir, ".git"))
}

// locate returns the absolute root, and the paths relative to it.
func locate(options Options, isRoot marker) (string, []string, error) {
	absolute := make([]string, len(options.Paths))
	for i, name := range options.Paths {
		if options.Unsaved == nil && !exists(name) {
			return "", nil, fmt.Errorf("%s: no such file or directory", name)
		}
		if options.Unsaved != nil && isDir(name) {
			return "", nil, fmt.Errorf("%s is a directory", name)
		}
		var err error
		if absolute[i], err = resolve(name); err != nil {
			return "", nil, err
		}
	}
	root, err := findRoot(options.Root, absolute, isRoot)
	if err != nil {
		return "", nil, err
	}
	relative := make([]string, len(absolute))
	for i, name := range absolute {
		inside, err := filepath.Rel(root, name)
		if err != nil || !filepath.IsLocal(inside) {
			return "", nil, fmt.Errorf("%s is outside the root %s", options.Paths[i], root)
		}
		relative[i] = filepath.ToSlash(inside)
	}
	return root, relative, nil
}

// A Place is where a file lies.
type Place struct {
	// Root is absolute, and Path is relative to it.
	Root, Path string
	// Loose says that the file is in no project, so that Root is merely its directory.
	Loose bool
}

// Locate places a file that need not exist. Its root is the given one if that holds the file, or
// the nearest marked one, or else the first folder that holds it.
func Locate(name, given string, folders []string) (Place, error) {
	name, err := resolve(name)
	if err != nil {
		return Place{}, err
	}
	root, known := rootOf(name, markedOnDisk)
	if known {
		folders = nil
	}
	if given != "" {
		folders = append([]string{given}, folders...)
	}
	for _, folder := range folders {
		if folder, err := resolve(folder); err == nil && commonDir(folder, name) == folder {
			root, known = folder, true
			break
		}
	}
	relative, err := filepath.Rel(root, name)
	return Place{Root: root, Path: filepath.ToSlash(relative), Loose: !known}, err
}

// resolve makes a path absolute, with the links in its directories resolved.
func resolve(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if isDir(absolute) || absolute == filepath.Dir(absolute) {
		return filepath.EvalSymlinks(absolute)
	}
	dir, err := resolve(filepath.Dir(absolute))
	return filepath.Join(dir, filepath.Base(absolute)), err
}

func findRoot(given string, paths []string, isRoot marker) (string, error) {
	if given != "" {
		if !isDir(given) {
			return "", fmt.Errorf("the root %s is not a directory", given)
		}
		return resolve(given)
	}
	if len(paths) == 0 {
		here, err := resolve(".")
		if err != nil {
			return "", err
		}
		paths = []string{here}
	}
	root, marked := rootOf(paths[0], isRoot)
	for _, name := range paths[1:] {
		other, alsoMarked := rootOf(name, isRoot)
		switch {
		case other == root:
		case marked || alsoMarked:
			return "", fmt.Errorf("the paths are in different roots, %s and %s; run lockcheck on each, or pass --root", root, other)
		default:
			root = commonDir(root, other)
		}
	}
	return root, nil
}

// rootOf returns the nearest directory that is marked as a root or, failing that, the path's own.
func rootOf(name string, isRoot marker) (root string, marked bool) {
	start := name
	for !isDir(start) && start != filepath.Dir(start) {
		start = filepath.Dir(start)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if isRoot(dir) {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return start, false
		}
	}
}

func commonDir(a, b string) string {
	for ; a != filepath.Dir(a); a = filepath.Dir(a) {
		if relative, err := filepath.Rel(a, b); err == nil && filepath.IsLocal(relative) {
			break
		}
	}
	return a
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
