package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/inventory"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [PATH...]", Short: "List every package, image, action and hook, and how it is pinned"}
	format := formatFlag(cmd, "text", "json", "cyclonedx")
	name := cmd.Flags().String("name", "", "the repository's `name` in an SBOM")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := a.openToLint(cmd, paths...)
		if err != nil {
			return err
		}
		defer w.Close()
		listed := inventory.List(w.Snapshot)
		switch format.value {
		case "json":
			err = reporters.WriteJSON(cmd.OutOrStdout(), struct {
				Version int             `json:"version"`
				Pins    []inventory.Pin `json:"pins"`
			}{1, listed})
		case "cyclonedx":
			err = inventory.WriteSBOM(cmd.OutOrStdout(), listed, engine.Redact(*name), version())
		default:
			err = inventory.Table(cmd.OutOrStdout(), listed, displayer(w))
		}
		return errors.Join(err, leftOut(cmd.ErrOrStderr(), w.Snapshot, ""))
	}
	return cmd
}

// leftOut names the files whose pins could not be read. It returns an error unless all of them
// are only in doubt.
func leftOut(stderr io.Writer, s *engine.Snapshot, where string) error {
	var errs []error
	for _, problem := range inputs.Problems(s) {
		err := fmt.Errorf("%s%w; its pins are left out", where, problem)
		switch {
		case !s.Covers(problem.Span.File.Path):
		case problem.Kind == engine.Doubtful:
			complain(stderr, err)
		default:
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
