// Package workspace opens a repository for a command: its root, configuration, files and history.
package workspace

import (
	"context"
	"io"
	"slices"
	"sync"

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
	// Scalars holds the flags and variables for config, extends, preset and fail-on. The file goes below them.
	Scalars *viper.Viper
	// Unsaved, unless nil, is the content of the one path, which then need not exist.
	Unsaved []byte
	// Trust, unless nil, is the revision whose configuration, baseline and inline ignores count.
	Trust *string
	// Compared are the commits that the command will ask for, besides the trusted one.
	Compared []Revision
	// Tracked leaves out the files that the next commit will lack.
	Tracked bool
	// Shallow leaves out the directories below the root.
	Shallow bool
	// Linting says that only rules will ask for the files, and Editing that they will do so again and again.
	Linting, Editing bool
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
	// ConfigPaths has the absolute paths of the configuration's other files, also of those that are missing.
	ConfigPaths []string

	registry *engine.Registry
	scalars  *viper.Viper
	trust    trust // zero if the work tree is trusted
	history  *history
	head     func() (*engine.Snapshot, error)
	closers  []io.Closer

	shallow, linting, editing bool
	// deepMembers says that a workspace's members may lie in any directory.
	deepMembers bool
}

// Open finds the root, lists its files and reads its configuration.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	w, err := Attach(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := w.Configure(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Attach is like [Open], but leaves the configuration unread.
func Attach(ctx context.Context, options Options) (*Workspace, error) {
	root, paths, err := locate(options, markedOnDisk)
	if err != nil {
		return nil, err
	}
	w := &Workspace{
		Root: root, Paths: paths, Git: git.Find(root), Config: &config.Config{}, Preset: engine.Standard,
		registry: options.Registry, scalars: options.Scalars,
		shallow: options.Shallow, linting: options.Linting, editing: options.Editing || options.Trust != nil || len(options.Compared) > 0,
	}
	if err := w.attach(ctx, options); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workspace) attach(ctx context.Context, options Options) error {
	w.history = newHistory(w.Git)
	w.history.prepare(ctx, options.Compared)
	w.head = sync.OnceValues(func() (*engine.Snapshot, error) { return w.At(ctx, Revision{Name: "HEAD"}) })
	if options.Trust != nil {
		return w.openTrusting(ctx, options)
	}
	return w.openFiles(ctx, options)
}

func (w *Workspace) openFiles(ctx context.Context, options Options) (err error) {
	if w.Dir, err = engine.OpenDir(w.Root); err != nil {
		return err
	}
	w.closers = append(w.closers, w.Dir)
	source, err := w.source(ctx, options.Tracked)
	if err != nil {
		return err
	}
	w.Snapshot = engine.Unlisted(source)
	if w.linting && options.Unsaved == nil {
		w.prepare(w.Snapshot)
		w.deepMembers = hasDeepMembers(w.Snapshot)
	}
	if w.Snapshot, err = w.Snapshot.Refresh(); err != nil {
		return err
	}
	if options.Unsaved != nil {
		w.Snapshot = w.Snapshot.With(engine.Overlay{w.Paths[0]: options.Unsaved})
	}
	return nil
}

// Close releases the directory and ends any git process. Nothing was written through them, so
// their errors are of no use.
func (w *Workspace) Close() {
	for _, closer := range w.closers {
		_ = closer.Close()
	}
}

// Job returns the run that the configuration asks for.
func (w *Workspace) Job() engine.Job {
	return engine.Job{
		Registry:       w.registry,
		Selection:      engine.Selection{Preset: w.Preset, Changes: slices.Clip(w.Config.Changes)},
		Snapshot:       w.Snapshot,
		Severity:       w.Config.Severity,
		SeverityByPath: w.Config.SeverityByPath,
		Ignores:        w.Config.Ignores,
		Trusted:        w.trust.rooted,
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
