package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/install"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) lockInstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "install NAME",
		Short: "Install one of the policy's sets of locks with pip, stage by stage",
		Long: "Install the locks that the policy's [install] table lists under NAME, for the platform of the Python in use.\n\n" +
			"pip checks every hash, sees only the sources of each stage, and reads none of its own configuration.",
		Args: cobra.ExactArgs(1),
	}
	python := cmd.Flags().String("python", "", "the `path` of the Python to install into (default: the one on PATH)")
	dryRun := cmd.Flags().Bool("dry-run", false, "print the commands, and install nothing")
	return a.withFamily(cmd, func(r lockRun) error { return r.install(r.args[0], *python, *dryRun) })
}

func (r lockRun) install(name, python string, dryRun bool) error {
	plan, err := r.plan(name, python)
	if err != nil {
		return err
	}
	log := r.ErrOrStderr()
	if len(plan.Stale) > 0 {
		complain(log, fmt.Errorf("warning: %s: %s; %s", plan.Stale[0].Span.File.Path, plan.Stale[0].Message, plan.Stale[0].Help))
	}
	if !dryRun {
		err = plan.Run(r.Context(), func(line string) { fmt.Fprintln(log, reporters.Plain(line)) })
	}
	failure, failed := errors.AsType[*install.StageError](err)
	if err != nil && !failed {
		return err
	}
	switch report := plan.Report(!dryRun, failure); {
	case r.json:
		err = reporters.WriteJSON(r.OutOrStdout(), report)
	case dryRun:
		err = report.WriteCommands(r.OutOrStdout())
	default:
		err = report.WriteInstalled(r.OutOrStdout(), displayer(r.workspace))
	}
	if err != nil || !failed {
		return err
	}
	return fail(r.Command, failure)
}

func (r lockRun) plan(name, python string) (*install.Plan, error) {
	stages, known := r.repo.Install[name]
	if names := slices.Sorted(maps.Keys(r.repo.Install)); len(names) == 0 {
		return nil, fmt.Errorf("the policy has no [install] table; add one with a line such as %s = [%q]", name, r.repo.Locks[0].Name)
	} else if !known {
		return nil, fmt.Errorf("the policy has no install named %q; %s", name, engine.Suggest(name, names))
	}
	target, err := install.Probe(r.Context(), python)
	if err != nil {
		return nil, err
	}
	outputs, err := target.Outputs(r.repo.Policy, stages)
	if err != nil {
		return nil, err
	}
	return install.NewPlan(r.Context(), r.repo, target, outputs)
}
