package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

type runFlags struct {
	selectionFlags
	formats                       []string
	newFromRev, trustRev          string
	stdinFilename, name           string
	fix, diff, tracked            bool
	exitZero, verbose, noBaseline bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Check a repository (the default command)",
		Long: "Check that everything a repository builds from is pinned by content, and that the pins agree.\n\n" +
			"A PATH narrows what is reported; the rest of the repository is still read.\n" +
			"A finding is an error, a warning, or unknown if the repository does not hold the answer. By default only errors fail.\n" +
			"The exit code is 0 if all is well, 1 for findings, and 2 if lockcheck could not finish.",
		Args: notACommand,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.run(cmd, f, paths) },
	}
	a.addSelectionFlags(cmd, &f.selectionFlags)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.formats, "format", nil, "write a report as `NAME[:FILE]`, repeatable: "+strings.Join(formatNames(), ", "))
	flags.StringVar(&f.name, "name", "", "the repository's `name` in JSON, Markdown and HTML reports")
	flags.String("fail-on", "", "exit 1 at this `level` and above: "+strings.Join(config.FailLevels, ", "))
	flags.BoolVar(&f.exitZero, "exit-zero", false, "exit 0 despite findings")
	flags.BoolVar(&f.fix, "fix", false, "apply the fixes that cannot change a build, and report what is left; pin repairs more")
	flags.BoolVar(&f.diff, "diff", false, "print the edits of --fix as a diff, and write nothing")
	flags.StringVar(&f.newFromRev, "new-from-rev", "", "report only what is new since the merge base with this `revision`")
	flags.StringVar(&f.trustRev, "trust-rev", "", "take the configuration, baseline and inline ignores from this `revision`")
	flags.BoolVar(&f.noBaseline, "no-baseline", false, "also report the findings in "+baseline.Name)
	flags.BoolVar(&f.tracked, "tracked", false, "count only the files that git tracks or has staged")
	flags.StringVar(&f.stdinFilename, "stdin-filename", "", "check standard input as the content of this `file`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every finding in full, unknowns included")
	complete(cmd, "format", formatNames())
	complete(cmd, "fail-on", config.FailLevels)
	return cmd
}

// notACommand tells a mistyped command from a PATH.
func notACommand(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 || paths[0] == "-" {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	near := cmd.SuggestionsFor(paths[0])
	if _, err := os.Lstat(paths[0]); err == nil || len(near) == 0 {
		return nil
	}
	return fmt.Errorf("%s: no such file, directory or command; %s", paths[0], engine.Suggest(paths[0], near))
}

func (a *app) run(cmd *cobra.Command, f runFlags, paths []string) error {
	outputs, err := parseOutputs(f.formats)
	if err != nil {
		return err
	}
	w, err := a.openForRun(cmd, f, paths)
	if err != nil {
		return err
	}
	defer w.Close()
	job, err := a.job(cmd, f.selectionFlags, w)
	if err != nil {
		return err
	}
	var notAdded forgotten
	if f.tracked {
		if notAdded, err = findForgotten(cmd.Context(), w); err != nil {
			return err
		}
		notAdded.require(&job)
	}
	job.Renamed = func() engine.Renames { return w.RenamedSince(cmd.Context(), f.trustRev) }
	recorded, err := f.recordedFindings(cmd, w)
	if err != nil {
		return err
	}
	awaitEarlier, err := f.earlierFindings(cmd, w, job)
	if err != nil {
		return err
	}
	result, err := f.lint(cmd, w, job)
	earlier, earlierErr := awaitEarlier()
	if err := cmp.Or(err, earlierErr); err != nil {
		return err
	}
	accepted := recorded.Follow(result)
	report := reporters.Report{Result: result, Outdated: accepted.Outdated(result)}
	baseline.Apply(result, earlier.Follow(result), accepted)
	dropExplained(result)
	if err := errors.Join(a.report(cmd, w, report, outputs, f), result.Err); err != nil {
		return err
	}
	if result.Fails(w.FailOn) && !f.exitZero {
		notAdded.explain(cmd.ErrOrStderr(), w)
		return exitStatus(exitFindings)
	}
	return nil
}

func (a *app) openForRun(cmd *cobra.Command, f runFlags, paths []string) (*workspace.Workspace, error) {
	options := a.options(paths...)
	options.Linting, options.Tracked = true, f.tracked
	if cmd.Flags().Changed("trust-rev") { // an empty value, as from an unset variable, must not open the gate
		options.Trust = &f.trustRev
	}
	for _, flag := range []string{"base", "new-from-rev"} {
		if given := cmd.Flag(flag); given.Changed {
			options.Compared = append(options.Compared, workspace.Revision{Name: given.Value.String(), Parted: true})
		}
	}
	if cmd.Flags().Changed("stdin-filename") {
		if f.fix {
			return nil, errors.New("--fix cannot write to standard input; use --diff")
		}
		if f.stdinFilename == "" {
			return nil, errors.New("--stdin-filename needs the name of a file")
		}
		if len(paths) > 1 || len(paths) == 1 && paths[0] != "-" {
			return nil, errors.New("--stdin-filename takes no PATH")
		}
		// One byte too many is enough for the engine to refuse the file.
		content, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), engine.MaxLimit+1))
		if err != nil {
			return nil, fmt.Errorf("reading standard input: %w", err)
		}
		options.Paths, options.Unsaved = []string{f.stdinFilename}, content
	}
	return workspace.Open(cmd.Context(), options)
}

// recordedFindings returns those of the baseline file.
func (f runFlags) recordedFindings(cmd *cobra.Command, w *workspace.Workspace) (*baseline.History, error) {
	if f.noBaseline {
		return nil, nil
	}
	b, err := baseline.Read(w.Trusted(baseline.Name))
	if err != nil {
		return nil, err
	}
	return b.Recorded(cmd.Context(), w, f.trustRev), nil
}

// earlierFindings starts to lint the commit of --new-from-rev, beside the work tree.
func (f runFlags) earlierFindings(cmd *cobra.Command, w *workspace.Workspace, job engine.Job) (await func() (*baseline.History, error), err error) {
	if !cmd.Flags().Changed("new-from-rev") {
		return func() (*baseline.History, error) { return nil, nil }, nil
	}
	if job.Snapshot, err = w.At(cmd.Context(), workspace.Revision{Name: f.newFromRev, Parted: true}); err != nil {
		return nil, err
	}
	if len(w.Paths) > 0 { // a file that the user named may have had another name
		options := w.SnapshotOptions()
		options.Scope.Paths = append([]string{"."}, w.Paths...)
		job.Snapshot = job.Snapshot.Under(options)
	}
	await = sync.OnceValues(func() (*baseline.History, error) {
		b, err := baseline.Before(cmd.Context(), job)
		return b.Parted(cmd.Context(), w, f.newFromRev), err
	})
	if f.fix { // the commit reads files of the work tree, so it must be done before they are written
		_, err = await()
	} else {
		go await() //nolint:errcheck // the second call returns it
	}
	return await, err
}

func (f runFlags) lint(cmd *cobra.Command, w *workspace.Workspace, job engine.Job) (*engine.Result, error) {
	if !f.fix && !f.diff {
		return engine.Run(cmd.Context(), job)
	}
	repair, err := engine.RunFixing(cmd.Context(), job)
	if err != nil {
		return nil, err
	}
	if f.diff {
		// Nothing is written, so the findings are those of the files as they are.
		return repair.Before, printDiff(cmd, w, repair.Rewrites)
	}
	if err := w.Write(repair.Rewrites...); err != nil {
		return nil, err
	}
	for _, rewrite := range repair.Rewrites {
		fmt.Fprintln(cmd.ErrOrStderr(), "fixed", display(w, rewrite.Path))
	}
	return repair.After, nil
}
