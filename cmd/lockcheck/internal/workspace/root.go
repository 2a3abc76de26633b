package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
)

// locate returns the absolute root, and the paths relative to it.
func locate(root string, paths []string) (string, []string, error) {
	absolute := make([]string, len(paths))
	for i, name := range paths {
		var err error
		if absolute[i], err = resolve(name); err != nil {
			return "", nil, err
		}
	}
	root, err := findRoot(root, absolute)
	if err != nil {
		return "", nil, err
	}
	relative := make([]string, len(paths))
	for i, name := range absolute {
		inside, err := filepath.Rel(root, name)
		if err != nil || !filepath.IsLocal(inside) {
			return "", nil, fmt.Errorf("%s is outside the root %s", paths[i], root)
		}
		relative[i] = filepath.ToSlash(inside)
	}
	return root, relative, nil
}

// resolve makes a path absolute, with the links in its directories resolved.
func resolve(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(absolute); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s: no such file or directory", name)
	}
	if isDir(absolute) {
		return filepath.EvalSymlinks(absolute)
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(absolute))
	return filepath.Join(dir, filepath.Base(absolute)), err
}

func findRoot(given string, paths []string) (string, error) {
	if given != "" {
		return resolve(given)
	}
	if len(paths) == 0 {
		here, err := resolve(".")
		if err != nil {
			return "", err
		}
		paths = []string{here}
	}
	root, marked := rootOf(paths[0])
	for _, name := range paths[1:] {
		other, alsoMarked := rootOf(name)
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
func rootOf(name string) (root string, marked bool) {
	start := name
	if !isDir(name) {
		start = filepath.Dir(name)
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, config.Name)) || exists(filepath.Join(dir, ".git")) {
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
