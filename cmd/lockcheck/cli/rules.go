package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

func (a *app) rulesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rules", Short: "List the rules", Args: cobra.NoArgs}
	format := formatFlag(cmd, "text", "json")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if format.value == "json" {
			return writeRulesJSON(cmd.OutOrStdout(), a.registry.Rules())
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, rule := range a.registry.Rules() {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", rule.Code, rule.Name, rule.Category, rule.Level(), rule.Summary)
		}
		return table.Flush()
	}
	return cmd
}

func writeRulesJSON(w io.Writer, rules []*engine.Rule) error {
	type listed struct {
		Name     string   `json:"name"`
		Code     string   `json:"code"`
		Category string   `json:"category"`
		Severity string   `json:"severity"`
		Summary  string   `json:"summary"`
		Aliases  []string `json:"aliases"`
		OptIn    bool     `json:"optIn"`
		History  bool     `json:"history"`
		Online   bool     `json:"online"`
		Fixable  bool     `json:"fixable"`
	}
	listing := struct {
		Version int      `json:"version"`
		Rules   []listed `json:"rules"`
	}{Version: 1}
	for _, r := range rules {
		listing.Rules = append(listing.Rules, listed{
			Name: r.Name, Code: r.Code, Category: r.Category, Severity: r.Severity.String(), Summary: r.Summary,
			Aliases: append([]string{}, r.Aliases...), OptIn: r.OptIn,
			History: r.Needs == engine.NeedsBase, Online: r.Needs == engine.NeedsRemote, Fixable: r.Fixable,
		})
	}
	return reporters.WriteJSON(w, listing)
}

func (a *app) ruleNames() []string {
	var names []string
	for _, rule := range a.registry.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
