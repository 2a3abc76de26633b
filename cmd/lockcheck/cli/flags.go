package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/config"
)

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

// group makes a command that only holds others. Unlike a bare one of cobra's, it refuses a mistyped name.
func group(cmd *cobra.Command, members ...*cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(members...)
	return cmd
}
