package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/pin"
	"github.com/lockcheck/lockcheck/engine"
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
		if err == nil && !*diff {
			err = w.Write(plan.Rewrites...)
		}
		switch {
		case err != nil:
			return err
		case *diff:
			err = errors.Join(printDiff(cmd, w, plan.Rewrites), printPlan(cmd.ErrOrStderr(), &pin.Plan{Left: plan.Left}, displayer(w)))
		case format.value == "json":
			err = reporters.WriteJSON(cmd.OutOrStdout(), newPinReport(plan))
		default:
			err = printPlan(cmd.OutOrStdout(), plan, displayer(w))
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

func printPlan(w io.Writer, plan *pin.Plan, display func(string) string) error {
	out := bufio.NewWriter(w)
	say := func(at engine.Span, text string) {
		fmt.Fprintf(out, "%s:%d: %s\n", display(at.File.Path), at.File.Position(at.Start).Line, reporters.Plain(text))
	}
	for _, c := range plan.Changes {
		switch {
		case c.To == "":
			say(c.Span, "dropped "+c.Reference)
		case c.From == "":
			say(c.Span, "pinned "+c.Reference+" to "+c.To)
		default:
			say(c.Span, "moved "+c.Reference+" to "+c.To)
		}
	}
	for _, left := range plan.Left {
		say(left.Span, "left "+left.Reference+": "+left.Reason)
	}
	return out.Flush()
}

type pinReport struct {
	Version int         `json:"version"`
	Changes []pinChange `json:"changes"`
	Left    []pinLeft   `json:"left"`
}

type pinPlace struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Reference string `json:"reference"`
}

type pinChange struct {
	pinPlace
	From string `json:"from"`
	To   string `json:"to"`
}

type pinLeft struct {
	pinPlace
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
}

func newPinReport(plan *pin.Plan) pinReport {
	place := func(at engine.Span, reference string) pinPlace {
		return pinPlace{at.File.Path, at.File.Position(at.Start).Line, engine.Redact(reference)}
	}
	report := pinReport{Version: 1, Changes: []pinChange{}, Left: []pinLeft{}}
	for _, c := range plan.Changes {
		report.Changes = append(report.Changes, pinChange{place(c.Span, c.Reference), c.From, c.To})
	}
	for _, left := range plan.Left {
		report.Left = append(report.Left, pinLeft{place(left.Span, left.Reference), left.Cause.String(), engine.Redact(left.Reason)})
	}
	return report
}
