package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/starter"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a starting " + config.Name + " that fits the repository",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			w, err := workspace.Attach(cmd.Context(), a.options())
			if err != nil {
				return err
			}
			defer w.Close()
			if w.Snapshot.File(config.Name) != nil {
				return fmt.Errorf("%s exists already, and was left as it is", display(w, config.Name))
			}
			if err := w.Write(engine.Rewrite{Path: config.Name, Data: []byte(starter.Config(w.Snapshot))}); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s\nnext: run `lockcheck` to see the findings, "+
				"and `lockcheck baseline` to accept those that you will not repair today\n", display(w, config.Name))
			return err
		},
	}
}
