// Package workspace opens a repository for a command: its root, configuration, files and history.
package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/viper"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/git"
)

// Options say what to open.
type Options struct {
	Registry *engine.Registry
	// Root overrides the search for the root.
	Root string
	// Paths are the files and directories that the user named, from the working directory.
	Paths []string
	// Scalars holds the flags and variables for config, preset and fail-on. The file goes below them.
	Scalars *viper.Viper
}

// A Workspace is an open repository. Close it when done.
type Workspace struct {
	// Root is absolute, with links resolved.
	Root string
	// Paths are those that the user named, relative to the root.
	Paths []string
	Dir   *engine.Dir
	// Git is nil outside a work tree.
	Git      *git.Repo
	Snapshot *engine.Snapshot
	Config   *config.Config
	Preset   engine.Preset
	FailOn   engine.Severity

	registry *engine.Registry
	closers  []io.Closer
}

// Open finds the root, reads its configuration and lists its files.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	root, paths, err := locate(options.Root, options.Paths)
	if err != nil {
		return nil, err
	}
	dir, err := engine.OpenDir(root)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: root, Paths: paths, Dir: dir, Git: git.Find(root), registry: options.Registry, closers: []io.Closer{dir}}
	if err = w.configure(options.Scalars); err == nil {
		w.Snapshot, err = engine.NewSnapshot(workTree{Dir: dir, list: func() ([]string, error) { return w.list(ctx) }}, w.SnapshotOptions())
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close releases the directory and ends any git process. Nothing was written through them, so
// their errors are of no use.
func (w *Workspace) Close() {
	for _, closer := range w.closers {
		_ = closer.Close()
	}
}

func (w *Workspace) configure(scalars *viper.Viper) error {
	file, err := w.configFile(scalars.GetString("config"))
	if err != nil {
		return err
	}
	if w.Config, err = config.Read(file, w.registry); err != nil {
		return err
	}
	scalars.SetDefault("preset", cmp.Or(w.Config.Preset, string(engine.Standard)))
	w.Preset = engine.Preset(scalars.GetString("preset"))
	failOn := engine.Error
	if w.Preset == engine.Strict {
		failOn = engine.Unknown
	}
	scalars.SetDefault("fail-on", cmp.Or(w.Config.FailOn, failOn.String()))
	w.FailOn, _ = engine.ParseSeverity(scalars.GetString("fail-on"))
	return errors.Join(
		config.Choose("preset", string(w.Preset), config.Presets),
		config.Choose("fail-on", scalars.GetString("fail-on"), config.FailLevels),
	)
}

// configFile returns the file that the user named, or else the root's own, or nil.
func (w *Workspace) configFile(named string) (*engine.File, error) {
	if named == "" {
		unlisted, err := engine.NewSnapshot(workTree{Dir: w.Dir, list: func() ([]string, error) { return nil, nil }}, engine.Options{})
		if err != nil {
			return nil, err
		}
		return unlisted.File(config.Name), nil
	}
	data, err := os.ReadFile(named)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	if absolute, err := resolve(named); err == nil {
		if relative, err := filepath.Rel(w.Root, absolute); err == nil {
			named = relative
		}
	}
	return engine.NewFile(filepath.ToSlash(named), data), nil
}

// SnapshotOptions returns what the configuration and the named paths mean for a snapshot.
func (w *Workspace) SnapshotOptions() engine.Options {
	return engine.Options{
		Scope:    engine.Scope{Paths: w.Paths, Include: w.Config.Include, Exclude: w.Config.Exclude},
		Settings: w.Config.Settings,
		Strict:   w.Preset == engine.Strict,
	}
}

// Job returns the run that the configuration asks for.
func (w *Workspace) Job() engine.Job {
	return engine.Job{
		Registry:  w.registry,
		Selection: engine.Selection{Preset: w.Preset, Changes: []engine.Change{w.Config.Rules}},
		Snapshot:  w.Snapshot,
		Severity:  w.Config.Severity,
		Ignores:   w.Config.Ignores,
	}
}

// Top returns the top level of the git work tree, or the root outside one.
func (w *Workspace) Top() string {
	if w.Git == nil {
		return w.Root
	}
	return w.Git.Top
}

// Write replaces files of the repository, all of them or none.
func (w *Workspace) Write(rewrites ...engine.Rewrite) error {
	return rewrite.Write(w.Dir.Root(), rewrites...)
}
