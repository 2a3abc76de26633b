package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/audit"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) lockAuditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Look up advisories for the locked versions with pip-audit",
		Long: "Look up advisories for each audit surface of the policy, without resolving or installing anything.\n\n" +
			"The exit code is 1 for an advisory that is not accepted, and for an accepted one that no longer appears.",
		Args: cobra.NoArgs,
	}
	program := cmd.Flags().String("pip-audit", "", "the `path` of pip-audit (default: the one on PATH)")
	osvURL := cmd.Flags().String("osv-url", "", "ask the OSV service at this `URL`, in place of pip-audit's default")
	return a.withFamily(cmd, func(r lockRun) error { return r.audit(audit.PipAudit(*program, *osvURL)) })
}

func (r lockRun) audit(service audit.Service) error {
	progress := console.StatusLine(r.ErrOrStderr())
	report, err := audit.Run(r.Context(), r.repo, func(ctx context.Context, releases []audit.Release) ([]audit.Advisory, error) {
		progress(fmt.Sprintf("auditing %d packages", len(releases)))
		defer progress("")
		return service(ctx, releases)
	})
	if err != nil {
		return err
	}
	if r.json {
		err = reporters.WriteJSON(r.OutOrStdout(), report)
	} else {
		err = report.WriteText(r.OutOrStdout(), r.repo.Audit.Accepted, displayer(r.workspace))
	}
	if err == nil && report.Fails() {
		return exitStatus(exitFindings)
	}
	return err
}
