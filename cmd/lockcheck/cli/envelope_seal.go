package cli

import (
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/published"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) envelopeSealCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "seal",
		Short: "Write MANIFEST.sha256 for all that the project depends on",
		Long: "Hash the project's inputs, scripts, outputs and environment, write MANIFEST.sha256, and show what changed.\n\n" +
			"To seal is to vouch for the files as they are. After any change the project has to be attested again.",
		Args: cobra.NoArgs,
	}
	format := formatFlag(cmd, "text", "json")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w, subject, err := a.openEnvelope(cmd)
		if err != nil {
			return err
		}
		defer w.Close()
		seal, err := subject.Seal()
		if err != nil {
			return err
		}
		write := !seal.Same && !*dryRun
		if write {
			if err := w.Write(seal.Rewrite); err != nil {
				return err
			}
		}
		report := published.NewSealed(seal, write)
		if format.value == "json" {
			return reporters.WriteJSON(cmd.OutOrStdout(), report)
		}
		return report.WriteText(cmd.OutOrStdout())
	}
	return cmd
}
