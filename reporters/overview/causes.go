package overview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/internal/group"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// notesShown keeps a finding with a note for each of many files to one readable row.
const notesShown = 3

// A cause is the findings that one action repairs or, of those that name no cause, the findings of
// one rule and severity. The first is among the gravest.
type cause []saved.Finding

func severity(f saved.Finding) engine.Severity {
	s, _ := engine.ParseSeverity(f.Severity) // a report that was read has been checked
	return s
}

func isUnknown(f saved.Finding) bool { return severity(f) == engine.Unknown }

func severityBadge(f saved.Finding) page.Badge {
	tones := [...]page.Tone{engine.Unknown: page.Unsure, engine.Warning: page.Caution, engine.Error: page.Bad}
	return page.Badge{Tone: tones[severity(f)], Text: page.Text(f.Severity)}
}

func ruleOf(f saved.Finding) page.Aside { return page.Aside{page.Code(f.Code + " " + f.Rule)} }

func gravestFirst(a, b saved.Finding) int { return cmp.Compare(severity(b), severity(a)) }

// causes returns the gravest first, and of those the one with most findings.
func (r Repository) causes() []cause {
	type key struct{ cause, rule, severity string }
	causes := group.By(cause(r.Findings), func(f *saved.Finding) (key, bool) {
		if f.Cause != "" {
			return key{cause: f.Cause}, true
		}
		return key{rule: f.Rule, severity: f.Severity}, true
	})
	for _, c := range causes {
		slices.SortStableFunc(c, gravestFirst)
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Or(gravestFirst(a[0], b[0]), cmp.Compare(len(b), len(a))) })
	return causes
}

func (r Repository) causeBlocks() []page.Block {
	if len(r.Findings) == 0 {
		return []page.Block{page.Paragraph{page.Text("There is no finding.")}}
	}
	var folds page.Folds
	for _, c := range r.causes() {
		folds = append(folds, page.Fold{
			Heading: page.Line{severityBadge(c[0]), r.headline(c)}, Note: page.Line{page.Aside{page.Text("Repair:")}, c.repair()},
			Label: page.Text(words.Count(len(c), "place")), Blocks: []page.Block{c.places()},
		})
	}
	return []page.Block{folds}
}

// causeTable gives causes a row each, with only the first of their places.
func (r Repository) causeTable(causes []cause) page.Table {
	table := page.Table{Columns: []page.Column{{Title: "Level", Holds: page.Badges}, {Title: "Cause"}, {Title: "Repair"}, {Title: "Places", Holds: page.Numbers}}}
	for _, c := range causes {
		what := page.Lines{r.headline(c), {page.Aside{page.Text("first at"), place(c[0].Path, c[0].Line)}}}
		table.Rows = append(table.Rows, page.Row{severityBadge(c[0]), what, c.repair(), number(len(c))})
	}
	return table
}

// headline says what is wrong. Where the findings say different things, it says what their rule asks for.
func (r Repository) headline(c cause) page.Line {
	first := c[0]
	rule := ruleOf(first)
	switch {
	case first.Cause != "":
		return page.Line{page.Text(first.Cause)}
	case c.count(func(f saved.Finding) bool { return f.Message != first.Message }) == 0:
		return page.Line{page.Text(first.Message), rule}
	}
	if summary := r.summaryOf(first.Rule); summary != "" {
		return page.Line{page.Text("Expected: " + summary), rule}
	}
	return page.Line(rule)
}

// summaryOf returns what a rule asks for, if the report says.
func (r Repository) summaryOf(name string) string {
	if i := slices.IndexFunc(r.Rules, func(rule saved.Rule) bool { return rule.Name == name }); i >= 0 {
		return r.Rules[i].Summary
	}
	return ""
}

// repair names the commands that repair findings, and gives the help of the first that is left to a person.
func (c cause) repair() (line page.Line) {
	left := len(c)
	run := func(command page.Code, n int) {
		switch left -= n; {
		case n == len(c):
			line = append(line, page.Text("run"), command)
		case n > 0 && left > 0:
			line = append(line, page.Text("run"), command, page.Text(fmt.Sprintf("for %d of them;", n)))
		case n > 0:
			line = append(line, page.Text("run"), command, page.Text("for the rest"))
		}
	}
	run("lockcheck --fix", c.count(func(f saved.Finding) bool { return f.Fixable }))
	run("lockcheck pin", c.count(func(f saved.Finding) bool { return f.Pinnable && !f.Fixable }))
	i := slices.IndexFunc(c, func(f saved.Finding) bool { return !f.Fixable && !f.Pinnable && f.Help != "" })
	switch {
	case left == 0:
		return line
	case i < 0:
		return append(line, page.Text("see"), page.Code("lockcheck explain "+c[0].Rule))
	case c.oneHelp():
		return append(line, page.Text(c[i].Help))
	}
	return append(line, page.Text("at"), place(c[i].Path, c[i].Line), page.Text(c[i].Help), page.Aside{page.Text("(other places differ)")})
}

func (c cause) places() page.Table {
	table, oneHelp := page.Table{Columns: []page.Column{{Title: "Place", Holds: page.Names}, {Title: "Finding"}}}, c.oneHelp()
	if !oneHelp {
		table.Columns = append(table.Columns, page.Column{Title: "Repair"})
	}
	for _, f := range c {
		finding := page.Lines{{page.Text(f.Message)}}
		if f.Cause != "" { // its heading names no rule, and only the gravest severity
			finding[0] = page.Line{severityBadge(f), page.Text(f.Message), ruleOf(f)}
		}
		for _, note := range f.Related[:min(len(f.Related), notesShown)] {
			finding = append(finding, page.Line{page.Aside{page.Text("see"), place(note.Path, note.Line), page.Text(note.Message)}})
		}
		table.Rows = append(table.Rows, page.Row{place(f.Path, f.Line), finding, page.Text(f.Help)}[:len(table.Columns)])
	}
	return table
}

func (c cause) oneHelp() bool {
	return c.count(func(f saved.Finding) bool { return f.Help != c[0].Help }) == 0
}

func (c cause) count(match func(saved.Finding) bool) (n int) {
	for _, f := range c {
		if match(f) {
			n++
		}
	}
	return n
}
