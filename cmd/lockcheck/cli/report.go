package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/reporters/overview"
)

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Make one page of the JSON reports of many repositories, worst first",
		Long: "Make one page of reports that `lockcheck run --format json` wrote, the worst repository first.\n\n" +
			"The exit code is 0 whatever they found. A file that cannot be read is named, is on the page as `No report`, and makes it 2.",
		Args: withUsage(cobra.MinimumNArgs(1)),
	}
	format := formatFlag(cmd, "markdown", "html")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		repositories, err := overview.Open(files)
		page := overview.Many(repositories)
		write := page.WriteMarkdown
		if format.value == "html" {
			write = page.WriteHTML
		}
		return errors.Join(err, unlessUnread(write(cmd.OutOrStdout())))
	}
	return cmd
}
