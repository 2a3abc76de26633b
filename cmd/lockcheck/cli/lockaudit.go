package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/audit"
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
	progress := statusLine(r.ErrOrStderr())
	report, err := audit.Run(r.Context(), r.repo, func(ctx context.Context, releases []audit.Release) ([]audit.Advisory, error) {
		progress(fmt.Sprintf("auditing %d packages", len(releases)))
		defer progress("")
		return service(ctx, releases)
	})
	if err != nil {
		return err
	}
	if !r.json {
		r.printAudit(report)
	} else if err := reporters.WriteJSON(r.OutOrStdout(), report); err != nil {
		return err
	}
	if report.Unaccepted() > 0 || len(report.Stale) > 0 {
		return exitStatus(exitFindings)
	}
	return nil
}

func (r lockRun) printAudit(report *audit.Report) {
	say := func(format string, args ...any) {
		fmt.Fprintln(r.OutOrStdout(), reporters.Plain(fmt.Sprintf(format, args...)))
	}
	list := "a file that audit.accepted names"
	if r.repo.Audit.Accepted != "" {
		list = display(r.workspace, r.repo.Audit.Accepted)
	}
	for _, surface := range report.Surfaces {
		say("%s: %d audited", surface.Name, len(surface.Audited))
		for _, skipped := range surface.NotAudited {
			say("  not audited: %s in %s", strings.TrimSpace(skipped.Name+" "+skipped.Version), display(r.workspace, skipped.Lock))
		}
		for _, advisory := range surface.Advisories {
			if advisory.Accepted {
				say("  accepted: %s in %s %s", advisory.ID, advisory.Package, advisory.Version)
				continue
			}
			say("  error: %s in %s %s is not accepted", advisory.ID, advisory.Package, advisory.Version)
			if len(advisory.FixVersions) == 0 {
				say("    help: no version fixes it; drop the package, or accept the advisory in %s", list)
			} else {
				say("    help: %s fixes it; run `lockcheck lock write --upgrade-package %s`, or accept it in %s",
					strings.Join(advisory.FixVersions, " or "), advisory.Package, list)
			}
		}
	}
	for _, stale := range report.Stale {
		say("%s:%d: error: %s in %s is accepted for %q, where it does not appear; remove that",
			display(r.workspace, stale.Path), stale.Line, stale.ID, stale.Package, stale.Surface)
	}
	say("advisories: %d new, %d stale", report.Unaccepted(), len(report.Stale))
}
