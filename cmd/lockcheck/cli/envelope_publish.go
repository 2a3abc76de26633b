package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/publish/depot"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

func (a *app) envelopeInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Describe how this repository makes its results",
		Long: "Write the file of a project with one step, which runs in the working directory. It replaces no file.\n" +
			"Each of --run, --input and --output may be repeated, and a directory stands for the files that git tracks in it.",
		Example: `  lockcheck envelope init --run "python3 count.py" --input trees.csv --output total.json`,
		Args:    cobra.NoArgs,
	}
	var outline publish.Outline
	flags, repeatability := cmd.Flags(), &choice{choices: []string{"speed", "across"}}
	flags.StringArrayVar(&outline.Commands, "run", nil, "a shell `command` that makes the results")
	flags.StringArrayVar(&outline.Inputs, "input", nil, "the `path` of data or code that it reads")
	flags.StringArrayVar(&outline.Outputs, "output", nil, "the `path` of a file that it makes")
	flags.StringVar(&outline.Name, "name", "", "the project's `name` (default: that of the root's directory)")
	flags.Var(repeatability, "repeatability", "speed, or across for slower arithmetic that agrees across processors")
	complete(cmd, "repeatability", repeatability.choices)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		w, err := a.open(cmd)
		if err != nil {
			return err
		}
		defer w.Close()
		outline.Name, outline.Repeatability = cmp.Or(outline.Name, cmd.Flag("project").Value.String()), repeatability.value
		return publish.Init(w, outline, console.Printer(cmd.OutOrStdout()))
	}
	return cmd
}

func (a *app) envelopeCaptureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture IMAGE",
		Short: "Pin the image in which the project runs",
		Long:  "Check an image that you have built against " + vaibify.LockPath + ", and pin it in " + vaibify.EnvironmentPath + ".",
	}
	engines := engineFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("name one image, by the tag that you gave it in `podman build --tag NAME .` or `docker build`")
		}
		return a.asAuthor(cmd, func(author publish.Author) error { return author.Capture(cmd.Context(), engines(), args[0]) })
	}
	return cmd
}

func (a *app) envelopeDepositCommand() *cobra.Command {
	image := &cobra.Command{
		Use:   "image",
		Short: "Archive the pinned image on Zenodo",
		Long:  "Upload the pinned image to a draft. With --publish, publish that and record its DOI in " + vaibify.EnvironmentPath + ".",
	}
	engines := engineFlag(image)
	a.depositing(image, func(d publish.Depositor) error { return d.Image(image.Context(), engines()) })
	project := &cobra.Command{
		Use:   "project",
		Short: "Archive the attested commit on Zenodo",
		Long: "The first run reserves a DOI, and records it in the project's file: commit that.\n" +
			"A later run uploads the commit to the draft and, with --publish, publishes it.",
	}
	a.depositing(project, func(d publish.Depositor) error { return d.Project(project.Context()) })
	return group(&cobra.Command{Use: "deposit", Short: "Archive the image or the project on Zenodo"}, image, project)
}

// depositing gives a command what both deposits share.
func (a *app) depositing(cmd *cobra.Command, deposit func(publish.Depositor) error) {
	cmd.Long += "\n\nThe token comes from " + depot.TokenVariable + ", and the description from " + depot.MetadataPath +
		". After an interruption, run the same command again."
	cmd.Args = cobra.NoArgs
	d := publish.Depositor{Service: vaibify.Zenodo}
	cmd.Flags().BoolVar(&d.Publish, "publish", false, "publish the draft, which cannot be undone")
	cmd.Flags().BoolVar(&d.NewRecord, "new-record", false, "start a record of its own, and not a new version of the last one")
	sandbox := cmd.Flags().Bool("sandbox", false, "rehearse on Zenodo's sandbox, which has its own tokens and keeps nothing for good")
	addRemoteFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *sandbox {
			d.Service = vaibify.Sandbox
		}
		return a.asAuthor(cmd, func(author publish.Author) error {
			d.Author, d.Client = author, a.transfers(cmd)
			return deposit(d)
		})
	}
}
