package cli

import (
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

func (a *app) envelopeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "envelope", Short: "Work with a research project that is published with vaibify"}
	cmd.PersistentFlags().String("project", "", "the project's `name` or path, where there are several")
	return group(cmd, a.envelopeStatusCommand(), a.envelopeSealCommand(), a.envelopeReproduceCommand())
}

// openEnvelope opens the repository and chooses its project. Close the workspace when done.
func (a *app) openEnvelope(cmd *cobra.Command) (*workspace.Workspace, envelope.Subject, error) {
	w, err := a.open(cmd)
	if err != nil {
		return nil, envelope.Subject{}, err
	}
	subject, err := envelope.Open(w.Snapshot, cmd.Flag("project").Value.String())
	if err != nil {
		w.Close()
	}
	return w, subject, err
}
