package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/pin"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) pinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin [PATH...]",
		Short: "Resolve tags to digests and commits, and write them in place",
		Long: "Ask registries and git hosts where each unpinned image, action and hook points, and write the digest or commit in place.\n\n" +
			"The exit code is 0 if all is pinned, 1 if something is left for a person, and 2 if a server did not answer.",
	}
	update := cmd.Flags().Bool("update", false, "also move existing pins to where their tags point now")
	diff := cmd.Flags().Bool("diff", false, "print the edits as a diff, and write nothing")
	addRemoteFlags(cmd)
	format := formatFlag(cmd, "text", "json")
	cmd.MarkFlagsMutuallyExclusive("diff", "format")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := a.open(cmd, paths...)
		if err != nil {
			return err
		}
		defer w.Close()
		plan, err := pin.Make(cmd.Context(), w.Job(), a.remote(cmd, w.Root), *update)
		if err == nil {
			err = plan.PruneBaseline(cmd.Context(), w)
		}
		if err == nil && !*diff {
			err = w.Write(plan.Rewrites...)
		}
		switch {
		case err != nil:
			return err
		case *diff:
			left := pin.Plan{Left: plan.Left}
			err = errors.Join(printDiff(cmd, w, plan.Rewrites), left.WriteText(cmd.ErrOrStderr(), displayer(w)))
		case format.value == "json":
			err = reporters.WriteJSON(cmd.OutOrStdout(), plan.Report())
		default:
			err = plan.WriteText(cmd.OutOrStdout(), displayer(w))
			fmt.Fprintf(cmd.OutOrStdout(), "%d changed, %d left\n", len(plan.Changes), len(plan.Left))
		}
		if err := errors.Join(err, leftOut(cmd, w.Snapshot, "")); err != nil {
			return err
		}
		return pinStatus(plan)
	}
	return cmd
}

func pinStatus(plan *pin.Plan) error {
	gravest := pin.Unknown
	for _, left := range plan.Left {
		gravest = max(gravest, left.Cause)
	}
	switch gravest {
	case pin.Unanswered:
		return errors.New("some questions got no answer, so their references were left as they are")
	case pin.Unpinnable:
		return exitStatus(exitFindings)
	default:
		return nil
	}
}
