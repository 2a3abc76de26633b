package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lsp"
)

func (a *app) lspCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			stream := struct {
				io.ReadCloser
				io.Writer
			}{io.NopCloser(cmd.InOrStdin()), cmd.OutOrStdout()}
			err := lsp.Serve(cmd.Context(), stream, a.options(), version())
			if errors.Is(err, lsp.ErrNoShutdown) {
				return exitStatus(1) // as the protocol asks
			}
			return err
		},
	}
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it; there is no other transport")
	cmd.Flags().Int("clientProcessId", 0, "accepted because some editors pass it; the server ends when its input does")
	return cmd
}
