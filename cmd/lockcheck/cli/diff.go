package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/inventory"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff REV [PATH...]",
		Short: "Show how the pins changed since a revision",
		Args:  withUsage(cobra.MinimumNArgs(1)),
	}
	format := formatFlag(cmd, "text", "markdown", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := a.options(args[1:]...)
		options.Linting, options.Compared = true, []workspace.Revision{{Name: args[0]}}
		w, err := workspace.Open(cmd.Context(), options)
		if err != nil {
			return err
		}
		defer w.Close()
		old, err := w.At(cmd.Context(), options.Compared[0])
		if err != nil {
			return err
		}
		// A file that one side cannot read would look as if all its pins had come or gone.
		changes := slices.DeleteFunc(inventory.Compare(old, w.Snapshot), func(c inventory.Change) bool {
			return old.Unreadable(c.Path) || w.Snapshot.Unreadable(c.Path)
		})
		switch format.value {
		case "json":
			err = reporters.WriteJSON(cmd.OutOrStdout(), struct {
				Version int                `json:"version"`
				Changes []inventory.Change `json:"changes"`
			}{1, changes})
		case "markdown":
			err = inventory.Markdown(cmd.OutOrStdout(), changes)
		default:
			err = inventory.Text(cmd.OutOrStdout(), changes, displayer(w))
		}
		return errors.Join(err, leftOut(cmd.ErrOrStderr(), old, "at "+args[0]+": "), leftOut(cmd.ErrOrStderr(), w.Snapshot, ""))
	}
	return cmd
}
