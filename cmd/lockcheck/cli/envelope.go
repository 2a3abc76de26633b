package cli

import (
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

func (a *app) envelopeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "envelope", Short: "Publish a research project, or check and rerun a published one"}
	cmd.PersistentFlags().String("project", "", "the project's `name` or path, where there are several")
	return group(cmd, a.envelopeInitCommand(), a.envelopeCaptureCommand(), a.envelopeDepositCommand(),
		a.envelopeStatusCommand(), a.envelopeSealCommand(), a.envelopeReproduceCommand())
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

// asAuthor calls do with the project of the repository, for a command that helps to publish it.
func (a *app) asAuthor(cmd *cobra.Command, do func(publish.Author) error) error {
	w, subject, err := a.openEnvelope(cmd)
	if err != nil {
		return err
	}
	defer w.Close()
	return do(publish.Author{
		Workspace: w, Subject: subject, Say: console.Printer(cmd.ErrOrStderr()), Tell: console.Printer(cmd.OutOrStdout()),
	})
}

// engineFlag adds --engine, and returns a function that gives the programs to try.
func engineFlag(cmd *cobra.Command) func() []string {
	program := &choice{choices: container.Programs()}
	cmd.Flags().Var(program, "engine", "docker or podman (default: the first of them that works)")
	complete(cmd, "engine", container.Programs())
	return func() []string {
		if program.value != "" {
			return []string{program.value}
		}
		return container.Programs()
	}
}
