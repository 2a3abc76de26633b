package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) lockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Write, check, install and audit the pip locks that a policy file describes",
		Long: "Look after the Python locks that requirements/lock-policy.toml describes.\n\n" +
			"These commands run uv, pip and pip-audit, which use the network. `lockcheck run` checks the same locks offline.",
	}
	return group(cmd,
		a.lockWriteCommand(), a.lockCheckCommand(), a.lockUpdateCompilerCommand(),
		a.lockInstallCommand(), a.lockAuditCommand(), a.lockAffectedCommand(),
	)
}

// A lockRun is one run of a lock command in a repository with a sound policy.
type lockRun struct {
	*cobra.Command
	workspace *workspace.Workspace
	repo      *lockfamily.Repo
	args      []string
	json      bool
}

// withFamily gives a command --format, and a body that gets the opened repository. If the offline
// rules stop it, their findings are its report.
func (a *app) withFamily(cmd *cobra.Command, body func(lockRun) error) *cobra.Command {
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		w, err := a.open(cmd)
		if err != nil {
			return err
		}
		defer w.Close()
		repo, err := lockfamily.Open(cmd.Context(), w.Snapshot, w.SnapshotOptions())
		if err == nil {
			err = body(lockRun{Command: cmd, workspace: w, repo: repo, args: args, json: format.value == "json"})
		}
		rejection, rejected := errors.AsType[*lockfamily.Rejection](err)
		if !rejected {
			return err
		}
		report := &reporters.Report{
			Result: rejection.Result, Version: version(), Root: w.Root, WorkDir: workDir(), Top: w.Top(),
			FailOn: engine.Unknown, Refusal: true, Color: a.colored(cmd.OutOrStdout()),
		}
		reporter, _ := reporters.Named(format.value) // the flag takes no other name
		if err := reporter.Write(cmd.OutOrStdout(), report); err != nil {
			return err
		}
		return fail(cmd, fmt.Errorf("%w, so `%s` stopped and changed nothing", rejection, cmd.CommandPath()))
	}
	return cmd
}

// fail ends a command whose answer is no, as opposed to one that could not finish.
func fail(cmd *cobra.Command, err error) error {
	complain(cmd.ErrOrStderr(), err)
	return exitStatus(exitFindings)
}
