package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/affected"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) lockAffectedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "affected --base REV",
		Short: "Say whether a change needs the networked lock check and image check",
		Long: "Print locks=true|false and images=true|false, as $GITHUB_OUTPUT takes them, with the reasons on standard error.\n\n" +
			"Any doubt, such as a base that is empty or not in the clone, selects both checks.",
		Args: cobra.NoArgs,
	}
	base := cmd.Flags().String("base", "", "compare with the merge base of this `revision` and HEAD")
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		verdict := a.affected(cmd, *base)
		locks, images := verdict.Locks != "", verdict.Images != ""
		if locks {
			fmt.Fprintln(cmd.ErrOrStderr(), "lockcheck: the lock check is needed:", reporters.Plain(verdict.Locks))
		}
		if images {
			fmt.Fprintln(cmd.ErrOrStderr(), "lockcheck: the image check is needed:", reporters.Plain(verdict.Images))
		}
		if format.value == "json" {
			return reporters.WriteJSON(cmd.OutOrStdout(), struct {
				Version int  `json:"version"`
				Locks   bool `json:"locks"`
				Images  bool `json:"images"`
			}{1, locks, images})
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "locks=%t\nimages=%t\n", locks, images)
		return err
	}
	return cmd
}

// changeEvents are the CI events that stand for a change. Others, such as a schedule, are there to
// ask whether the world has moved.
var changeEvents = []string{"", "push", "pull_request", "pull_request_target", "merge_group", "merge_request_event"}

func (a *app) affected(cmd *cobra.Command, revision string) affected.Verdict {
	if event := cmp.Or(os.Getenv("GITHUB_EVENT_NAME"), os.Getenv("CI_PIPELINE_SOURCE")); !slices.Contains(changeEvents, event) {
		return affected.Doubt("the CI event is " + event)
	}
	if revision == "" {
		return affected.Doubt("there is no --base to compare with")
	}
	w, err := a.open(cmd)
	if err != nil {
		return affected.Doubt(err.Error())
	}
	defer w.Close()
	base, err := w.At(cmd.Context(), workspace.Revision{Name: revision, Parted: true})
	if err != nil {
		return affected.Doubt(err.Error())
	}
	return affected.Compare(base, w.Snapshot)
}
