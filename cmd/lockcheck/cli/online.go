package cli

import (
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/internal/remote"
)

// addRemoteFlags belongs to each command that calls [app.remote].
func addRemoteFlags(cmd *cobra.Command) {
	cmd.Flags().Bool("allow-private-hosts", false, "let addresses in the repository lead to this machine or a private network")
}

// remote returns the client through which a command asks about the repository at root.
func (a *app) remote(cmd *cobra.Command, root string) *remote.Client {
	return remote.New(remote.Options{
		AllowPrivateHosts: a.scalars.GetBool("allow-private-hosts"), Dir: root, Version: version(),
		Progress: console.StatusLine(cmd.ErrOrStderr()),
	})
}
