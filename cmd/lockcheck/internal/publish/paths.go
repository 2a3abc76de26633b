package publish

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

// workingDir returns the working directory from the root, or the root if it lies elsewhere.
func workingDir(root string) string {
	dir, _ := os.Getwd() // any failure leaves a path that is not below the root
	dir, _ = filepath.EvalSymlinks(dir)
	if relative, _ := filepath.Rel(root, dir); filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return "."
}

// expand returns the sorted paths, from the root, of some files and of the tracked files in some directories.
func expand(w *workspace.Workspace, dir, flag string, given []string) ([]string, error) {
	var names []string
	for _, written := range given {
		name := filepath.Join(dir, written)
		if filepath.IsAbs(written) {
			name, _ = filepath.Rel(w.Root, written) // a failure leaves it empty
		}
		if !filepath.IsLocal(name) || written == "" {
			return nil, fmt.Errorf("%s: %q is not in the repository", flag, written)
		}
		name = filepath.ToSlash(name)
		if info, err := w.Dir.Root().Stat(name); err != nil || !info.IsDir() {
			names = append(names, name)
			continue
		}
		tracked := slices.DeleteFunc(slices.Clone(w.Snapshot.Paths()), func(file string) bool {
			return name != "." && !strings.HasPrefix(file, name+"/") || !w.Snapshot.Tracked(file) || w.Snapshot.File(file) == nil
		})
		if len(tracked) == 0 {
			return nil, fmt.Errorf("%s: git tracks no file in %s; add them with `git add`, or name each one", flag, written)
		}
		names = append(names, tracked...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// undeclaredCode returns the tracked code and locks that a manifest would not hold.
func undeclaredCode(subject envelope.Subject) []string {
	required := map[string]bool{}
	for _, file := range subject.Project.Required(subject.Snapshot) {
		required[file.Path] = true
	}
	return slices.DeleteFunc(slices.Clone(subject.Snapshot.Paths()), func(name string) bool {
		return required[name] || !isCode(name) && !isLock(name) || !subject.Snapshot.Tracked(name)
	})
}

func isCode(name string) bool {
	const extensions = ".py .pyx .ipynb .sh .bash .r .rmd .qmd .jl .m .pl .rb .js .ts .lua .sql .do .stan .smk .nf .mk " +
		".c .h .cc .cpp .hpp .cu .f .f90 .go .rs .java"
	base := strings.ToLower(path.Base(name))
	return slices.Contains(strings.Fields(extensions), path.Ext(base)) || base == "makefile" || base == "snakefile"
}

func isLock(name string) bool {
	base := path.Base(name)
	return path.Ext(base) == ".lock" || strings.Contains(base, "lock.") || base == "Manifest.toml" ||
		strings.Contains(name, "requirements") && path.Ext(base) == ".txt"
}
