package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/pin"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) pinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin [PATH...]",
		Short: "Repair findings: add digests, commits and hashes, and make installs use their locks",
		Long: "Make every edit that has one right answer: write the digests, commits and hashes that servers give, and make installs enforce their locks.\n\n" +
			"The exit code is 0 if all is pinned, 1 if something is left, and 2 if a server did not answer.",
	}
	var options pin.Options
	flags := cmd.Flags()
	flags.BoolVar(&options.Update, "update", false, "also move existing pins to where their tags point now")
	flags.StringSliceVar(&options.Only, "only", nil, "repair only the findings of these `rules` or categories")
	flags.StringSliceVar(&options.Disable, "disable", nil, "leave the findings of these `rules` or categories")
	offline := flags.Bool("offline", false, "make only the edits that need no server")
	diff := flags.Bool("diff", false, "print the edits as a diff, and write nothing")
	verbose := flags.BoolP("verbose", "v", false, "list every edit, and everything that is left")
	addRemoteFlags(cmd)
	format := formatFlag(cmd, "text", "json")
	for _, flag := range []string{"only", "disable"} {
		complete(cmd, flag, append(a.ruleNames(), a.registry.Categories()...))
	}
	cmd.MarkFlagsMutuallyExclusive("offline", "update")
	cmd.MarkFlagsMutuallyExclusive("diff", "format")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		reading := a.options(paths...)
		reading.Linting, reading.Editing = true, true // each edit is read back in a snapshot of its own
		w, err := workspace.Open(cmd.Context(), reading)
		if err != nil {
			return err
		}
		defer w.Close()
		// This comes before the rules, which also read files that hold no pins, such as notebooks.
		unread := unreadPins(cmd, w.Snapshot, *verbose)
		if !*offline {
			options.Remote = a.remote(cmd, w.Root)
		}
		plan, err := pin.Make(cmd.Context(), w.Job(), options)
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
			err = errors.Join(printDiff(cmd, w, plan.Rewrites), left.WriteText(cmd.ErrOrStderr(), displayer(w), *verbose))
		case format.value == "json":
			err = reporters.WriteJSON(cmd.OutOrStdout(), plan.Report())
		default:
			err = plan.WriteText(cmd.OutOrStdout(), displayer(w), *verbose)
			fmt.Fprintf(cmd.OutOrStdout(), "%d changed, %d left\n", len(plan.Changes), len(plan.Left))
		}
		if err := errors.Join(err, unread); err != nil {
			return err
		}
		return pinStatus(plan)
	}
	return cmd
}

// unreadPins is [leftOut], but unless verbose it only counts the files in doubt if there are many.
func unreadPins(cmd *cobra.Command, s *engine.Snapshot, verbose bool) error {
	const most = 3
	var doubts strings.Builder
	err := leftOut(&doubts, s, "")
	if n := strings.Count(doubts.String(), "\n"); n > most && !verbose {
		complain(cmd.ErrOrStderr(), fmt.Errorf("%d places could not be read, so their pins are left out; --verbose lists them", n))
	} else {
		fmt.Fprint(cmd.ErrOrStderr(), doubts.String())
	}
	return err
}

func pinStatus(plan *pin.Plan) error {
	gravest := pin.Unknown
	for _, left := range plan.Left {
		gravest = max(gravest, left.Cause)
	}
	switch gravest {
	case pin.Unanswered:
		return errors.New("some questions got no answer, so what they were for was left as it is")
	case pin.Unpinnable, pin.Offline:
		return exitStatus(exitFindings)
	default:
		return nil
	}
}
