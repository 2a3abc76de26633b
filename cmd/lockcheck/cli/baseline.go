package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) baselineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Record today's findings, so that a run fails only on new ones",
		Long:  "Record today's findings in " + baseline.Name + ", so that a run fails only on new ones.\nEntries for other rules and paths are kept.",
	}
	var selection selectionFlags
	a.addSelectionFlags(cmd, &selection)
	prune := cmd.Flags().Bool("prune", false, "only drop the entries that are no longer needed")
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := a.openToLint(cmd, paths...)
		if err != nil {
			return err
		}
		defer w.Close()
		job, err := a.job(cmd, selection, w)
		if err != nil {
			return err
		}
		summary, err := record(cmd, w, job, *prune)
		if err != nil {
			return err
		}
		if format.value == "json" {
			return reporters.WriteJSON(cmd.OutOrStdout(), summary)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s: %d added, %d dropped, %d in all\n",
			display(w, baseline.Name), summary.Added, summary.Dropped, summary.Entries)
		return err
	}
	return cmd
}

type baselineSummary struct {
	Version int `json:"version"`
	Entries int `json:"entries"`
	Added   int `json:"added"`
	Dropped int `json:"dropped"`
}

func record(cmd *cobra.Command, w *workspace.Workspace, job engine.Job, prune bool) (baselineSummary, error) {
	result, err := engine.Run(cmd.Context(), job)
	if err != nil {
		return baselineSummary{}, err
	}
	old, err := baseline.Load(cmd.Context(), w, result)
	if err != nil {
		return baselineSummary{}, err
	}
	if result.Err != nil {
		return baselineSummary{}, errors.Join(result.Err, errors.New("the baseline was left as it is"))
	}
	for _, problem := range inputs.Problems(w.Snapshot) {
		if problem.Kind != engine.Doubtful && w.Snapshot.Covers(problem.Span.File.Path) {
			complain(cmd.ErrOrStderr(), fmt.Errorf("%w (a baseline cannot hold this: repair the file or exclude it)", problem))
		}
	}
	next, added := old.Prune(result), 0
	if !prune {
		next, added = old.Update(result)
	}
	added = max(added, len(next)-len(old)) // one entry may have become two
	return baselineSummary{1, len(next), added, len(old) + added - len(next)}, next.Save(w)
}
