package cli

import (
	"errors"
	"maps"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/published"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/reporters"
)

type statusFlags struct {
	format *choice
	online bool
	record string
}

func (a *app) envelopeStatusCommand() *cobra.Command {
	var f statusFlags
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show whether a project is ready to reproduce, and how it stands at each level",
		Long: "List what a rerun needs, and what the levels `attested` and 1 to 3 ask for.\nEach is met, not met, unknown or not applicable.\n\n" +
			"The exit code is 1 if something that the project claims is not met, and 2 if lockcheck could not finish.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.envelopeStatus(cmd, f) },
	}
	f.format = formatFlag(cmd, "text", "json", "html")
	cmd.Flags().BoolVar(&f.online, "online", false, "also ask GitHub and Zenodo what an anonymous reader gets")
	cmd.Flags().StringVar(&f.record, "record", "", "with --online, the `ID` or DOI of the project's Zenodo record")
	addRemoteFlags(cmd)
	return cmd
}

func (a *app) envelopeStatus(cmd *cobra.Command, f statusFlags) error {
	if cmd.Flags().Changed("record") && !f.online {
		return errors.New("--record needs --online")
	}
	w, subject, err := a.openEnvelope(cmd)
	if err != nil {
		return err
	}
	defer w.Close()
	survey := &envelope.Survey{Subject: subject, Context: cmd.Context()}
	if cmd.Flags().Changed("record") {
		if survey.Record, err = subject.ParseRecord(f.record); err != nil {
			return err
		}
	}
	evidence := envelope.Evidence{}
	if w.Git != nil {
		evidence = envelope.InGit()
	}
	if f.online {
		survey.Remote = a.remote(cmd, w.Root)
		maps.Copy(evidence, survey.Evidence())
	}
	status := published.NewStatus(subject, evidence)
	switch out := cmd.OutOrStdout(); f.format.value {
	case "json":
		err = reporters.WriteJSON(out, status)
	case "html":
		err = status.Page().WriteHTML(out)
	default:
		err = status.WriteText(out, a.colored(out))
	}
	if err = errors.Join(err, survey.Unanswered); err == nil && status.Fails() {
		return exitStatus(exitFindings)
	}
	return err
}
