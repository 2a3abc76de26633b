package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

type runFlags struct {
	formats               []string
	only, enable, disable []string
	base                  string
	fix, diff             bool
	exitZero, verbose     bool
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Check a repository (the default command)",
		Long: "Check that everything a repository builds from is pinned by content, and that the pins agree.\n\n" +
			"A PATH narrows what is reported; the rest of the repository is still read.\n" +
			"The exit code is 0 if all is well, 1 for findings, and 2 if lockcheck could not finish.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.run(cmd, f, paths) },
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.formats, "format", nil, "write a report as `NAME[:FILE]`, repeatable: "+strings.Join(formatNames(), ", "))
	flags.StringSliceVar(&f.only, "only", nil, "run only these `rules` or categories")
	flags.StringSliceVar(&f.enable, "enable", nil, "also run these `rules` or categories")
	flags.StringSliceVar(&f.disable, "disable", nil, "do not run these `rules` or categories")
	flags.String("preset", "", "start from this `set` of rules: "+strings.Join(config.Presets, ", "))
	flags.String("fail-on", "", "exit 1 at this `level` and above: "+strings.Join(config.FailLevels, ", "))
	flags.BoolVar(&f.exitZero, "exit-zero", false, "exit 0 despite findings")
	flags.BoolVar(&f.fix, "fix", false, "apply safe fixes, and report what is left")
	flags.BoolVar(&f.diff, "diff", false, "print safe fixes as a diff, and write nothing")
	flags.StringVar(&f.base, "base", "", "run the history rules against the merge base with this `revision`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every finding in full, unknowns included")

	complete(cmd, "format", formatNames())
	complete(cmd, "preset", config.Presets)
	complete(cmd, "fail-on", config.FailLevels)
	for _, flag := range []string{"only", "enable", "disable"} {
		complete(cmd, flag, append(a.ruleNames(), a.registry.Categories()...))
	}
	return cmd
}

func (a *app) run(cmd *cobra.Command, f runFlags, paths []string) error {
	outputs, err := parseOutputs(f.formats)
	if err != nil {
		return err
	}
	w, err := a.open(cmd, paths...)
	if err != nil {
		return err
	}
	defer w.Close()
	job, err := f.job(cmd, w)
	if err != nil {
		return err
	}
	result, err := f.lint(cmd, w, job)
	if err != nil {
		return err
	}
	if err := errors.Join(a.report(cmd, w, result, outputs, f), result.Err); err != nil {
		return err
	}
	if result.Fails(w.FailOn) && !f.exitZero {
		return exitStatus(exitFindings)
	}
	return nil
}

func (f runFlags) job(cmd *cobra.Command, w *workspace.Workspace) (job engine.Job, err error) {
	job = w.Job()
	job.Selection.Changes = append(job.Selection.Changes, engine.Change{Enable: f.enable, Disable: f.disable})
	job.Selection.Only = f.only
	if cmd.Flags().Changed("base") {
		job.Base, err = w.MergeBase(cmd.Context(), f.base)
	}
	return job, err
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
