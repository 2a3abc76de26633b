package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/ion"
	"github.com/lockcheck/lockcheck/reporters"
)

const ionPathHelp = "PATH is the lock or its directory. By default it is the nearest at or above the working directory."

func (a *app) ionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ion", Short: "Add fetch pins to an ion lock, and drop dead ones",
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.promoteCommand(), a.purgeCommand())
	return cmd
}

func (a *app) promoteCommand() *cobra.Command {
	var (
		promotion ion.Promotion
		payload   string
	)
	cmd := &cobra.Command{
		Use:   "promote [PATH] --for SET.LABEL --url URL (--digest DIGEST | --file PAYLOAD)",
		Short: "Add a fetch pin, and the edge to it from the dep that needs it",
		Long:  "Add a fetch pin, and the edge to it from the dep that needs it. Nothing is downloaded.\n\n" + ionPathHelp,
		Args:  cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&promotion.For, "for", "", "the dep that needs the payload, as `SET.LABEL`")
	flags.StringVar(&promotion.URL, "url", "", "the `URL` from which the payload can be fetched")
	flags.StringVar(&promotion.Digest, "digest", "", "the payload's `digest`, as the lock spells it")
	flags.StringVar(&payload, "file", "", "a copy of the `payload`, to be hashed")
	flags.StringVar(&promotion.Name, "name", "", "the entry's `name` (default: the last part of the URL's path)")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("for"), cmd.MarkFlagRequired("url"))) // only for a flag that does not exist
	cmd.MarkFlagsOneRequired("digest", "file")
	cmd.MarkFlagsMutuallyExclusive("digest", "file")
	output := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !flags.Changed("name") {
			promotion.Name = ion.FetchName(promotion.URL)
		}
		return a.editIonLock(cmd, paths, output.value, "pinned", func(lock *ion.Lock) (next *ion.Lock, pinned []ion.Fetch, err error) {
			if flags.Changed("file") {
				if promotion.Digest, err = hashPayload(payload, lock.Fetch(promotion.Name)); err != nil {
					return nil, nil, err
				}
			}
			if next, err = lock.Promote(promotion); err != nil {
				return nil, nil, err
			}
			return next, []ion.Fetch{*next.Fetch(promotion.Name)}, nil
		})
	}
	return cmd
}

// hashPayload uses the algorithm of the entry that has the name, if any, to see whether that is
// the same payload.
func hashPayload(name string, taken *ion.Fetch) (string, error) {
	algorithm := "sha256"
	if taken != nil && taken.Hash().Fault == "" {
		algorithm = taken.Hash().Algorithm
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ion.Sum(algorithm, file)
}

func (a *app) purgeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "purge [PATH]",
		Short: "Remove the fetch pins that no dep requires",
		Long:  "Remove the fetch pins that no dep requires. Nothing else removes one.\n\n" + ionPathHelp,
		Args:  cobra.MaximumNArgs(1),
	}
	output := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return a.editIonLock(cmd, paths, output.value, "purged", func(lock *ion.Lock) (*ion.Lock, []ion.Fetch, error) {
			purged, dead := lock.Purge()
			return purged, dead, nil
		})
	}
	return cmd
}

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
		return nil, engine.Doubt(file, err) // for the file's name, which not every error has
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
