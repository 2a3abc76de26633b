package cli

import (
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of " + config.Name,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return reporters.WriteJSON(cmd.OutOrStdout(), config.NewSchema(a.registry))
		},
	}
}
