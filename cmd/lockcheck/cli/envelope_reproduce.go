package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) envelopeReproduceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reproduce [SOURCE]",
		Short: "Rerun a project in a fresh container, and grade the result",
		Long: "Take one commit from a git URL, a Zenodo DOI or a clean clone (by default this one), rerun its steps in its pinned\n" +
			"image with no network, and compare what they make with what was published.\n" +
			"This runs the project's code, in Docker or Podman.\n\n" +
			"Exit codes: 0 byte-identical or comparisons-passed, 1 not-reproduced, 3 inputs-changed, 4 could-not-run,\n" +
			"5 insufficient-evidence, and 2 for a wrong command line.",
		Args: cobra.MaximumNArgs(1),
	}
	options := reproduce.Options{Registry: a.registry}
	format, engines := formatFlag(cmd, "text", "json"), engineFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&options.Output, "output", "", "keep the JSON report and "+vaibify.ReproducedPath+" in this `directory`")
	flags.BoolVar(&options.Record, "record", false, "file the result in the clone, as a reproduction record")
	flags.BoolVar(&options.Attest, "attest", false, "write the result as the attestation of your own project")
	cmd.MarkFlagsMutuallyExclusive("record", "attest")
	flags.BoolVar(&options.AllowEmulation, "allow-emulation", false, "run an image of another architecture than the engine's")
	flags.BoolVar(&options.Verbose, "verbose", false, "show what the steps print")
	addRemoteFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Source, options.Project, options.Version = cmp.Or(a.root, "."), cmd.Flag("project").Value.String(), version()
		if len(args) > 0 && a.root != "" {
			return errors.New("give either SOURCE or --root")
		} else if len(args) > 0 {
			options.Source = args[0]
		}
		options.Engines = engines()
		return a.reproduce(cmd, options, format.value)
	}
	return cmd
}

func (a *app) reproduce(cmd *cobra.Command, options reproduce.Options, format string) error {
	options.Network = a.transfers(cmd)
	options.Say = console.Printer(cmd.ErrOrStderr())
	report, err := reproduce.Run(cmd.Context(), options)
	if report == nil {
		return err
	}
	if out := cmd.OutOrStdout(); format == "json" {
		err = errors.Join(err, reporters.WriteJSON(out, report))
	} else {
		err = errors.Join(err, report.WriteText(out, a.colored(out)))
	}
	if err != nil {
		complain(cmd.ErrOrStderr(), err)
		return exitStatus(vaibify.CouldNotRun.ExitCode())
	}
	return exitStatus(report.ExitCode())
}
