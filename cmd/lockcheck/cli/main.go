// Package cli is lockcheck's command line. A program with rules of its own calls [Main] too.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/viper"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// Exit codes.
const (
	exitFindings   = 1
	exitUnfinished = 2
)

// exitStatus is the error of a command that has said all there is to say.
type exitStatus int

func (e exitStatus) Error() string { return fmt.Sprint("exit status ", int(e)) }

// Main runs lockcheck with a set of rules, and exits.
func Main(rules ...*engine.Rule) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// A reader that closes standard output must not end the process before its files are written.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := execute(ctx, rules)
	status, silent := errors.AsType[exitStatus](err)
	if err != nil && !silent {
		status = exitUnfinished
		if unlessUnread(err) != nil {
			complain(os.Stderr, err)
		}
	}
	os.Exit(int(status))
}

func complain(w io.Writer, err error) {
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(w, "lockcheck:", reporters.Plain(line))
	}
}

// An app is what the commands share.
type app struct {
	registry *engine.Registry
	// scalars layers a flag over a LOCKCHECK_* variable over the configuration over a default.
	scalars *viper.Viper
	root    string
}

func execute(ctx context.Context, rules []*engine.Rule) error {
	registry, err := engine.NewRegistry(rules...)
	if err != nil {
		return err
	}
	a := &app{registry: registry, scalars: viper.New()}

	root := a.runCommand()
	root.Use = "lockcheck [PATH...]"
	root.Short = "Check that everything a repository builds from is pinned by content"
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Name() != "lsp" { // which lives long, and sets its own pace
			paceCollector()
		}
		return a.bindScalars(cmd, args)
	}
	addVersionFlag(root)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	a.addSharedFlags(root)
	root.AddCommand(
		a.runCommand(),
		a.initCommand(),
		a.baselineCommand(),
		a.listCommand(),
		a.diffCommand(),
		a.reportCommand(),
		a.stampCommand(),
		a.ionCommand(),
		a.lockCommand(),
		a.envelopeCommand(),
		a.lspCommand(),
		a.pinCommand(),
		a.schemaCommand(),
		a.rulesCommand(),
		a.explainCommand(),
		versionCommand(),
	)
	return root.ExecuteContext(ctx)
}
