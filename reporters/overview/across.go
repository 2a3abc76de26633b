package overview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/reporters/internal/group"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// ruleTable shows where one change of habit would help most.
func (all fleet) ruleTable() page.Table {
	type breach struct {
		rule, code, summary string
		findings            int
	}
	var breaches []breach // one for each repository and rule
	for _, r := range all {
		broken := slices.DeleteFunc(slices.Clone(r.Findings), isUnknown)
		for _, findings := range group.By(broken, func(f *saved.Finding) (string, bool) { return f.Rule, true }) {
			f := findings[0]
			breaches = append(breaches, breach{f.Rule, f.Code, r.summaryOf(f.Rule), len(findings)})
		}
	}
	rules := group.By(breaches, func(b *breach) (string, bool) { return b.rule, true })
	slices.SortFunc(rules, func(a, b []breach) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a[0].rule, b[0].rule)) })
	table := page.Table{Columns: []page.Column{
		{Title: "Rule", Holds: page.Names}, {Title: "What must hold"}, {Title: "Repositories", Holds: page.Numbers}, {Title: "Findings", Holds: page.Numbers},
	}}
	for _, rule := range rules {
		summary, findings := "", 0
		for _, b := range rule {
			summary, findings = cmp.Or(summary, b.summary), findings+b.findings
		}
		table.Rows = append(table.Rows, page.Row{page.Code(rule[0].code + " " + rule[0].rule), page.Text(summary), number(len(rule)), number(findings)})
	}
	return table
}

// ignoreTable lists every ignore. One of an organisation's file is in every report, and is listed once.
func (all fleet) ignoreTable() page.Table {
	type use struct {
		saved.Ignore
		repository string
	}
	var uses []use
	for _, r := range all {
		for _, ignore := range r.Ignores {
			uses = append(uses, use{ignore, r.Name})
		}
	}
	table := page.Table{Columns: append([]page.Column{{Title: "Repository"}}, ignoreColumns()...)}
	for _, same := range group.By(uses, func(u *use) (saved.Ignore, bool) {
		key := u.Ignore
		key.Path, key.Silenced = "", 0 // the way to the file depends on the checkout
		return key, u.Shared
	}) {
		ignore, where := same[0].Ignore, page.Inline(page.Code(same[0].repository))
		for _, u := range same[1:] {
			ignore.Silenced, where = ignore.Silenced+u.Silenced, page.Text(fmt.Sprint("shared by ", len(same)))
		}
		table.Rows = append(table.Rows, append(page.Row{where}, ignoreRow(ignore)...))
	}
	return table
}
