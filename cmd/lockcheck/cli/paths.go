package cli

import (
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/reporters"
)

// workDir returns the working directory, spelled as a workspace's root is.
func workDir() string {
	dir, _ := filepath.Abs(".") // with no working directory, paths are shown from the root
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// display returns a path of the repository for a message: from the working directory, and safe to print.
func display(w *workspace.Workspace, name string) string { return displayer(w)(name) }

// displayer is [display] for many paths.
func displayer(w *workspace.Workspace) func(string) string {
	here := workDir()
	return func(name string) string {
		if relative, err := filepath.Rel(here, filepath.Join(w.Root, name)); err == nil {
			name = filepath.ToSlash(relative)
		}
		return reporters.Plain(name)
	}
}
