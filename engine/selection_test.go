package engine_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

func TestSelection(t *testing.T) {
	idle := func(*engine.Pass) {}
	usual, opt, history := newRule("usual", "x", idle), newRule("opt", "x", idle), newRule("history", "x", idle)
	other, conditional := newRule("other", "y", idle), newRule("conditional", "y", idle)
	opt.OptIn, opt.Aliases, history.Needs = true, []string{"nickname"}, engine.NeedsBase
	conditional.OptIn, conditional.OnWhen = true, func(s *engine.Snapshot) bool { return s.Listed("policy") }

	list := strings.Fields
	for _, c := range []struct {
		selection engine.Selection
		file      string
		want      string
	}{
		{want: "usual other"},
		{file: "policy", want: "usual other conditional"},
		{selection: engine.Selection{Preset: engine.Strict}, want: "usual opt other conditional"},
		{selection: engine.Selection{Preset: engine.None}, want: "no rule is selected"},
		{selection: engine.Selection{Preset: engine.None, Changes: []engine.Change{{Enable: list("x")}}}, want: "usual"},
		{selection: engine.Selection{Only: list("x")}, want: "usual"},
		{selection: engine.Selection{Only: list("NICKNAME")}, want: "opt"},
		{selection: engine.Selection{Only: list("history")}, want: "rule history needs --base REV"},
		{selection: engine.Selection{Only: list("usal")}, want: `unknown rule "usal"; did you mean "usual"?`},
		{selection: engine.Selection{Changes: []engine.Change{{Enable: list("opt"), Disable: list("x")}}}, want: "opt other"},
		{selection: engine.Selection{Changes: []engine.Change{{Disable: list("usual")}, {Enable: list("USUAL1")}}}, want: "usual other"},
		{selection: engine.Selection{Changes: []engine.Change{{Disable: list("usual")}}, Only: list("x y")}, want: "other"},
	} {
		job := newJob(t, ruletest.Files{c.file: ""}, usual, opt, history, other, conditional)
		job.Selection = c.selection
		var got []string
		if result, err := engine.Run(t.Context(), job); err != nil {
			got = append(got, err.Error())
		} else {
			for _, rule := range result.Rules {
				got = append(got, rule.Name)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q, want %q", c.selection, got, c.want)
		}
	}
}

func TestRegistryRefusesFaultyRules(t *testing.T) {
	idle := func(*engine.Pass) {}
	pageless := newRule("pageless", "x", idle)
	pageless.Doc = ""
	for name, rules := range map[string][]*engine.Rule{
		"one name twice":    {newRule("a", "x", idle), newRule("A", "x", idle)},
		"a category's name": {newRule("a", "x", idle), newRule("x", "y", idle)},
		"no page":           {pageless},
		"nothing to run":    {newRule("a", "x", nil)},
	} {
		if _, err := engine.NewRegistry(rules...); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
