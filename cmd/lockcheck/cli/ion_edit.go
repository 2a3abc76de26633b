package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
	"github.com/lockcheck/lockcheck/reporters"
)

// An ionEdit returns a changed copy of a lock, and the entries concerned. With none, nothing is written.
type ionEdit func(*ion.Lock) (*ion.Lock, []ion.Fetch, error)

func (a *app) editIonLock(cmd *cobra.Command, paths []string, output, verb string, edit ionEdit) error {
	w, err := a.open(cmd, paths...)
	if err != nil {
		return err
	}
	defer w.Close()
	name, err := findIonLock(w)
	if err != nil {
		return err
	}
	done, err := rewrite.TakeTurn(w.Dir.Root(), name)
	if err != nil {
		return err
	}
	defer done()
	lock, err := readIonLock(w, name)
	if err != nil {
		return err
	}
	next, entries, err := edit(lock)
	if err != nil {
		return err
	}
	before, _ := lock.File.Raw() // the parser has read it
	after := next.Encode()
	changed := len(entries) > 0 && after != before
	if changed {
		if err := w.Write(engine.Rewrite{Path: name, Old: lock.File, Data: []byte(after)}); err != nil {
			return err
		}
	}
	if output == "json" {
		return reporters.WriteJSON(cmd.OutOrStdout(), newIonReport(name, changed, entries))
	}
	if !changed {
		fmt.Fprintf(cmd.OutOrStdout(), "%s: nothing to change\n", display(w, name))
		return nil
	}
	for _, f := range entries {
		// All three are printed, as they are what it takes to bring a purged entry back.
		entry := f.Edge() + " " + f.Digest.Value + " " + f.URL.Value
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %s %s\n", display(w, name), verb, reporters.Plain(entry))
	}
	return nil
}

// findIonLock returns the path at which the lock is stored. It stays away from the snapshot, which
// would remember the lock as it was before this process had its turn.
func findIonLock(w *workspace.Workspace) (string, error) {
	var candidates []string
	addDir := func(dir string) {
		for _, name := range ion.LockNames {
			candidates = append(candidates, path.Join(dir, name))
		}
	}
	if len(w.Paths) > 0 {
		candidates = append(candidates, w.Paths[0])
		addDir(w.Paths[0])
	} else if here, err := filepath.Rel(w.Root, workDir()); err == nil && filepath.IsLocal(here) {
		for dir := range format.Upward(filepath.ToSlash(here)) {
			addDir(dir)
		}
	} else {
		addDir(".")
	}
	for _, name := range candidates {
		switch info, err := w.Dir.Stat(name); {
		case errors.Is(err, fs.ErrNotExist), info.Dir:
		case err != nil:
			return "", fmt.Errorf("%s: %w", display(w, name), err)
		default:
			return cmp.Or(info.Target, name), nil
		}
	}
	return "", errors.New("there is no atom.lock or ion.lock here; name the lock, or its directory")
}

func readIonLock(w *workspace.Workspace, name string) (*ion.Lock, error) {
	file := w.Snapshot.File(name)
	if file == nil {
		return nil, fmt.Errorf("%s has just been removed", display(w, name))
	}
	lock, err := ion.Parser.Peek(file)
	if err != nil {
		return nil, engine.AsProblem(file, err)
	}
	if fault := lock.Invalid(); fault != nil {
		return nil, engine.Problemf(fault.Span, "%s; nothing was changed, since writing such a lock could drop data", fault.Message)
	}
	return lock, nil
}

type ionReport struct {
	Version int        `json:"version"`
	Path    string     `json:"path"`
	Changed bool       `json:"changed"`
	Entries []ionEntry `json:"entries"`
}

type ionEntry struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
	URL    string `json:"url"`
}

func newIonReport(name string, changed bool, fetches []ion.Fetch) ionReport {
	entries := make([]ionEntry, len(fetches))
	for i, f := range fetches {
		entries[i] = ionEntry{Name: f.Name.Value, Digest: f.Digest.Value, URL: engine.Redact(f.URL.Value)}
	}
	return ionReport{Version: 1, Path: name, Changed: changed, Entries: entries}
}
