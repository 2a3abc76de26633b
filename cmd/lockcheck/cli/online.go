package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/internal/remote"
)

const allowHostFlag, allowHostVariable = "allow-host", "LOCKCHECK_ALLOW_HOST"

// addRemoteFlags belongs to each command that calls [app.remote] or [app.transfers].
// They have no counterpart in the configuration, which a repository writes for itself.
func addRemoteFlags(cmd *cobra.Command) {
	flags, allowed := cmd.Flags(), &hostList{}
	flags.Bool("allow-private-hosts", false, "let addresses in the repository lead to any host on this machine or a private network")
	flags.Var(allowed, allowHostFlag, "let addresses in the repository lead to this private `host` or host:port; may be repeated")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed(allowHostFlag) {
			return nil
		}
		if err := allowed.Set(os.Getenv(allowHostVariable)); err != nil {
			return fmt.Errorf("%s: %w", allowHostVariable, err)
		}
		return nil
	}
}

// A hostList is a flag that takes hosts, separated by commas or spaces.
type hostList struct{ hosts []remote.Host }

func (*hostList) Type() string   { return "hosts" }
func (*hostList) String() string { return "" }

func (l *hostList) Set(value string) error {
	for text := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
		host, err := remote.ParseHost(text)
		if err != nil {
			return err
		}
		l.hosts = append(l.hosts, host)
	}
	return nil
}

// remote returns the client through which a command asks about the repository at root.
func (a *app) remote(cmd *cobra.Command, root string) *remote.Client {
	options := a.remoteOptions(cmd)
	options.Dir, options.Progress = root, console.StatusLine(cmd.ErrOrStderr())
	return remote.New(options)
}

// transfers returns the client of a command that reports the progress of its transfers itself.
func (a *app) transfers(cmd *cobra.Command) *remote.Client { return remote.New(a.remoteOptions(cmd)) }

func (a *app) remoteOptions(cmd *cobra.Command) remote.Options {
	status, say := console.StatusLine(cmd.ErrOrStderr()), console.Printer(cmd.ErrOrStderr())
	options := remote.Options{
		AllowPrivateHosts: a.scalars.GetBool("allow-private-hosts"), Version: version(),
		Notice: func(line string) {
			status("")
			say("lockcheck: %s", line)
		},
	}
	if flag := cmd.Flags().Lookup(allowHostFlag); flag != nil {
		options.AllowHosts = flag.Value.(*hostList).hosts
	}
	return options
}
