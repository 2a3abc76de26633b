package general

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

//go:embed unused-ignore.md
var unusedIgnoreDoc string

var unusedIgnore = &engine.Rule{
	Code: "GEN003", Name: "unused-ignore", Category: category, Severity: engine.Warning,
	Summary: "Every ignore names a rule, gives a reason and silences something.",
	Doc:     unusedIgnoreDoc,
	Review:  reviewIgnores,
}

func reviewIgnores(p *engine.Pass, account engine.Account) {
	for _, ignore := range account.Ignores {
		finding := engine.Finding{Span: ignore.Span, Subject: ignore.Rule, Help: "write `lockcheck:ignore RULE reason`; `lockcheck rules` lists the rules"}
		switch {
		case ignore.Rule == "":
			finding.Message = "this ignore names no rule"
		case len(ignore.Rules) == 0:
			finding.Message = fmt.Sprintf("this ignore names %q, which is not a rule", ignore.Rule)
		case ignore.Reason == "":
			finding.Message = "this ignore of " + ignore.Rule + " gives no reason, so it silences nothing"
		case ignore.Until != "" && !ignore.Dated():
			finding.Message = fmt.Sprintf("this ignore of %s holds until %q, which is not a date, so it silences nothing", ignore.Rule, ignore.Until)
			finding.Help = "write its last day as `until: YYYY-MM-DD`"
		case !ignore.Reasoned():
			finding.Message = "this ignore of " + ignore.Rule + " still has the editor's placeholder for a reason, so it silences nothing"
			finding.Help = fmt.Sprintf("replace %q with why the finding is acceptable", engine.ReasonPlaceholder)
		case !ignore.Used && hadItsChance(p, ignore, account):
			finding.Message, finding.Help = "this ignore of "+ignore.Rule+" silences nothing", "remove it"
		default:
			continue
		}
		p.Report(finding)
	}
}

// hadItsChance reports whether everything that the ignore could silence was looked at.
func hadItsChance(p *engine.Pass, ignore *engine.IgnoreUse, account engine.Account) bool {
	if !ignore.Inline() && len(account.Problems) > 0 {
		return false // what it is for may be in a file that could not be read
	}
	pending := func(rule *engine.Rule) bool {
		ran := slices.Contains(account.Rules, rule) && (!ignore.Inline() || p.Running(rule.Name))
		return !rule.Mandatory && (!ran || rule.Review != nil) // a reviewing rule, such as this one, has yet to report
	}
	return !slices.ContainsFunc(ignore.Rules, pending)
}
