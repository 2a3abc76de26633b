package cli

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
)

// scalarFlags are the flags for which a LOCKCHECK_* variable may stand in.
var scalarFlags = []string{"preset", "fail-on", "config", "color", "allow-private-hosts"}

var colorModes = []string{"auto", "always", "never"}

func (a *app) addSharedFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.root, "root", "", "the repository's `directory` (default: the nearest with "+config.Name+" or .git)")
	flags.String("config", "", "the configuration `file` (default: "+config.Name+" in the root)")
	flags.String("color", colorModes[0], "`when` to use colour: "+strings.Join(colorModes, ", "))
	complete(root, "color", colorModes)
}

func (a *app) bindScalars(cmd *cobra.Command, _ []string) error {
	a.scalars.SetEnvPrefix("LOCKCHECK")
	a.scalars.SetEnvKeyReplacer(strings.NewReplacer("-", "_"))
	a.scalars.AutomaticEnv()
	for _, name := range scalarFlags {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			if err := a.scalars.BindPFlag(name, flag); err != nil {
				return err
			}
		}
	}
	return config.Choose("color", a.scalars.GetString("color"), colorModes)
}

// open opens the repository that holds paths, or the working directory.
func (a *app) open(cmd *cobra.Command, paths ...string) (*workspace.Workspace, error) {
	return workspace.Open(cmd.Context(), a.options(paths...))
}

func (a *app) options(paths ...string) workspace.Options {
	return workspace.Options{Registry: a.registry, Root: a.root, Paths: paths, Scalars: a.scalars}
}

// colored reports whether output to w gets colour.
func (a *app) colored(w io.Writer) bool {
	mode := a.scalars.GetString("color")
	return mode == "always" || mode == "auto" && isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// complete offers fixed values for a flag in shell completion.
func complete(cmd *cobra.Command, flag string, values []string) {
	// It fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// withUsage says what the arguments are, where cobra would only count them.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return errors.New("usage: " + cmd.UseLine())
		}
		return nil
	}
}

// A choice is a flag that takes one of a few values.
type choice struct {
	value   string
	choices []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return "name" }

func (c *choice) Set(value string) error {
	c.value = value
	return config.Choose("value", value, c.choices)
}

// formatFlag adds --format to a command other than run. The first format is the default.
func formatFlag(cmd *cobra.Command, formats ...string) *choice {
	format := &choice{value: formats[0], choices: formats}
	cmd.Flags().Var(format, "format", "the output format: "+strings.Join(formats, ", "))
	complete(cmd, "format", formats)
	return format
}
