package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/stamp"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
	"github.com/lockcheck/lockcheck/reporters"
)

// A stamper is one run of the stamp command.
type stamper struct {
	*app
	cmd              *cobra.Command
	format           *choice
	clear, allActive bool

	summary io.Writer
	changes []stamp.Change
}

func (a *app) stampCommand() *cobra.Command {
	s := &stamper{app: a, changes: []stamp.Change{}}
	s.cmd = &cobra.Command{
		Use:   "stamp (NOTEBOOK... | --all-active) [-- COMMAND...]",
		Short: "Record in a notebook which code made its outputs",
		Long: "Record in each code cell with outputs the hash of its source, which vouches that the outputs are current.\n\n" +
			"With a COMMAND, run it first. Stamp the notebooks if it succeeds, clear them if it fails, and exit with its status.",
		Example: "  lockcheck stamp report.ipynb -- papermill report.ipynb report.ipynb",
		RunE:    s.run,
	}
	s.cmd.Flags().BoolVar(&s.allActive, "all-active", false, "stamp the notebooks that settings.notebook selects, or else all but archived ones")
	s.cmd.Flags().BoolVar(&s.clear, "clear", false, "remove every source hash from the named notebooks")
	s.format = formatFlag(s.cmd, "text", "json")
	return s.cmd
}

func (s *stamper) run(cmd *cobra.Command, paths []string) (err error) {
	var command []string
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		if paths, command = paths[:dash], paths[dash:]; len(command) == 0 {
			return errors.New("no command follows --")
		}
	}
	if err := s.checkUsage(paths, command); err != nil {
		return err
	}
	s.summary = cmd.OutOrStdout()
	switch {
	case len(command) > 0:
		err = s.wrap(paths, command)
	case s.clear:
		err = s.apply(stamp.Clear, paths...)
	default:
		err = s.apply(stamp.Write, paths...)
	}
	if _, ran := errors.AsType[exitStatus](err); s.format.value == "json" && (err == nil || ran) {
		return cmp.Or(err, reporters.WriteJSON(cmd.OutOrStdout(), struct {
			Version   int            `json:"version"`
			Notebooks []stamp.Change `json:"notebooks"`
		}{1, s.changes}))
	}
	return err
}

func (s *stamper) checkUsage(paths, command []string) error {
	switch {
	case s.allActive && s.clear:
		return errors.New("--clear refuses --all-active: name each notebook whose hashes are to go")
	case s.allActive && len(command) > 0:
		return errors.New("a command cannot go with --all-active: name the notebooks that it runs")
	case s.allActive && len(paths) > 0:
		return errors.New("name notebooks or pass --all-active, not both")
	case s.clear && len(command) > 0:
		return errors.New("a command cannot go with --clear: its status decides whether to stamp or clear")
	case len(paths) == 0 && (s.clear || len(command) > 0):
		return errors.New("name at least one notebook")
	case len(paths) == 0 && !s.allActive:
		return errors.New("name at least one notebook, or pass --all-active")
	}
	for _, name := range paths {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a directory: name the notebooks in it", name)
		}
	}
	return nil
}

// wrap runs a command, and looks for the notebooks only afterwards, since it may create them.
func (s *stamper) wrap(paths, command []string) error {
	stderr := s.cmd.ErrOrStderr()
	child := exec.Command(command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr, s.summary = s.cmd.InOrStdin(), s.cmd.OutOrStdout(), stderr, stderr
	if s.format.value == "json" {
		child.Stdout = stderr
	}
	status, err := stamp.Run(child)
	if err != nil {
		complain(stderr, err)
	}
	if status == 0 {
		return s.apply(stamp.Write, paths...)
	}
	// An interrupted run needs its clean-up most, and one broken notebook must not keep the others stamped.
	s.cmd.SetContext(context.WithoutCancel(s.cmd.Context()))
	for _, name := range paths {
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := s.apply(stamp.Clear, name); err != nil {
			complain(stderr, fmt.Errorf("%s was not cleared: %w", name, err))
		}
	}
	return exitStatus(status)
}

// apply changes the named notebooks or, given none, the active ones: all of them or none.
func (s *stamper) apply(mode stamp.Mode, paths ...string) error {
	w, err := s.open(s.cmd, paths...)
	if err != nil {
		return err
	}
	defer w.Close()
	files, err := notebooksOf(w)
	if err != nil {
		return err
	}
	changes, rewrites, err := stamp.Plan(files, mode)
	if err != nil {
		return err
	}
	if err := w.Write(rewrites...); err != nil {
		return err
	}
	s.changes = append(s.changes, changes...)
	for _, change := range changes {
		s.describe(display(w, change.Path), change, mode)
	}
	if mode == stamp.Write && len(rewrites) > 0 && !notebook.Gated(w.Snapshot) {
		fmt.Fprintf(s.cmd.ErrOrStderr(), "note: a notebook whose hashes are deleted is no longer checked; "+
			"to make this a gate, set settings.notebook.include in %s\n", config.Name)
	}
	return nil
}

func notebooksOf(w *workspace.Workspace) ([]*engine.File, error) {
	if len(w.Paths) == 0 {
		files := notebook.Selected(w.Snapshot)
		if len(files) == 0 {
			return nil, errors.New("no notebook is active, so nothing was stamped")
		}
		return files, nil
	}
	var files []*engine.File
	seen := map[string]bool{}
	for _, name := range slices.Sorted(slices.Values(w.Paths)) {
		f := w.Snapshot.File(name)
		if f == nil {
			return nil, fmt.Errorf("%s is not a file", display(w, name))
		}
		if stored := cmp.Or(f.Target(), f.Path); !seen[stored] {
			files, seen[stored] = append(files, f), true
		}
	}
	return files, nil
}

func (s *stamper) describe(name string, change stamp.Change, mode stamp.Mode) {
	if s.format.value == "text" {
		fmt.Fprintf(s.summary, "%s: %d written, %d removed\n", name, change.Written, change.Removed)
	}
	if mode == stamp.Write && len(change.Failed) > 0 {
		more := ""
		if len(change.Failed) > 1 {
			more = fmt.Sprintf(" and %d more", len(change.Failed)-1)
		}
		fmt.Fprintf(s.cmd.ErrOrStderr(), "warning: %s shows an error or an unfinished run, in cells[%d]%s\n", name, change.Failed[0], more)
	}
}
