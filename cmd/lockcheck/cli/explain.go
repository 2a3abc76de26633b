package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "explain RULE",
		Short:             "Say what a rule reports, why it matters and how to fix it",
		Args:              withUsage(cobra.ExactArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(a.ruleNames(), cobra.ShellCompDirectiveNoFileComp),
	}
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		rules, err := a.registry.Resolve(names)
		if err != nil {
			return err
		}
		var pages []string
		for _, rule := range rules {
			pages = append(pages, rule.Page())
		}
		page := strings.Join(pages, "\n")
		if format.value == "json" {
			return reporters.WriteJSON(cmd.OutOrStdout(), struct {
				Version int    `json:"version"`
				Page    string `json:"page"`
			}{1, page})
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), page)
		return err
	}
	return cmd
}
