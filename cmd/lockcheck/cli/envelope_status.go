package cli

import (
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/published"
	"github.com/lockcheck/lockcheck/internal/envelope"
)

func (a *app) envelopeStatusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show whether a project is ready to reproduce, and how it stands at each level",
		Long: "Answer the six readiness rules, and each criterion of Levels 1 to 3: met, not met, unknown or not applicable.\n\n" +
			"The exit code is 1 if something that the project claims is not met, and 2 if lockcheck could not finish.",
		Args: cobra.NoArgs,
	}
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w, subject, err := a.openEnvelope(cmd)
		if err != nil {
			return err
		}
		defer w.Close()
		evidence := envelope.Evidence{}
		if w.Git != nil {
			evidence = envelope.InGit()
		}
		status := published.NewStatus(subject, evidence)
		if out := cmd.OutOrStdout(); format.value == "json" {
			err = status.WriteJSON(out)
		} else {
			err = status.WriteText(out, a.colored(out))
		}
		if err == nil && status.Fails() {
			return exitStatus(exitFindings)
		}
		return err
	}
	return cmd
}
