package reporters

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/lockcheck/lockcheck/engine"
)

// How much text shows without --verbose, so that a first run stays readable.
const (
	roomyEntries = 5 // up to this many entries, each gets its source line
	minorPerRule = 3 // beyond that, the entries shown of a rule that does not fail the run
	sitesShown   = 3
)

// An entry is the findings that share a severity, rule and subject.
type entry []engine.Finding

// writeText writes findings for people: the place, the source line, the cause and a next step.
func writeText(w io.Writer, r *Report) error {
	t := textWriter{Writer: bufio.NewWriter(w), excerpter: &excerpter{}, report: r}
	entries := fold(r)
	roomy := r.Verbose || len(entries) <= roomyEntries
	for len(entries) > 0 {
		first := entries[0][0]
		n := 1
		for n < len(entries) && entries[n][0].Rule == first.Rule && entries[n][0].Severity == first.Severity {
			n++
		}
		t.rule(entries[:n], roomy)
		entries = entries[n:]
	}
	t.summary()
	return t.Flush()
}

// fold gathers findings into entries: the gravest first, then by rule and place.
func fold(r *Report) []entry {
	type key struct {
		rule     *engine.Rule
		severity engine.Severity
		subject  string
	}
	var entries []entry
	index := map[key]int{}
	for _, f := range r.Findings {
		if f.Severity == engine.Unknown && r.FailOn != engine.Unknown && !r.Verbose {
			continue
		}
		k := key{f.Rule, f.Severity, f.Subject}
		if _, seen := index[k]; !seen {
			index[k], entries = len(entries), append(entries, nil)
		}
		entries[index[k]] = append(entries[index[k]], f)
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(b[0].Severity, a[0].Severity), cmp.Compare(slices.Index(r.Rules, a[0].Rule), slices.Index(r.Rules, b[0].Rule)))
	})
	return entries
}

type textWriter struct {
	*bufio.Writer
	*excerpter
	report *Report
}

func (t textWriter) paint(text string, attributes ...color.Attribute) string {
	if !t.report.Color {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}

var severityColors = [...]color.Attribute{engine.Unknown: color.FgCyan, engine.Warning: color.FgYellow, engine.Error: color.FgRed}

// rule writes the entries of one rule and severity. In a crowded report only the first is in full.
func (t textWriter) rule(entries []entry, roomy bool) {
	first := entries[0][0]
	shown := entries
	if !roomy && first.Severity < t.report.FailOn {
		shown = entries[:min(len(entries), minorPerRule)]
	}
	for i, e := range shown {
		t.headline(e[0])
		if roomy || i == 0 {
			t.details(e)
		} else {
			t.sites(e)
		}
		if roomy {
			fmt.Fprintln(t)
		}
	}
	if hidden := len(entries) - len(shown); hidden > 0 {
		fmt.Fprintf(t, "… and %d more of %s %s; --verbose shows all\n", hidden, first.Rule.Code, first.Rule.Name)
	}
	if !roomy {
		fmt.Fprintln(t)
	}
}

func (t textWriter) headline(f engine.Finding) {
	verdict := t.paint(f.Severity.String(), severityColors[f.Severity], color.Bold)
	fmt.Fprintf(t, "%s: %s %s %s: %s\n", t.paint(t.report.place(f.Span), color.Bold), verdict, f.Rule.Code, f.Rule.Name, Plain(f.Message))
}

func (t textWriter) details(e entry) {
	f := e[0]
	if before, marked, after := t.excerpt(f.Span); before+marked+after != "" {
		number := fmt.Sprint(f.Span.File.Position(f.Span.Start).Line)
		fmt.Fprintf(t, "  %s | %s%s%s\n", number, before, marked, after)
		carets := t.paint(strings.Repeat("^", max(width(marked), 1)), severityColors[f.Severity])
		fmt.Fprintf(t, "  %*s | %*s%s\n", len(number), "", width(before), "", carets)
	}
	for _, note := range f.Related {
		if note.Span != note.Span.File.Whole() {
			fmt.Fprintf(t, "    see %s: %s\n", t.report.lineOf(note.Span), Plain(note.Message))
		}
	}
	t.sites(e)
	if f.Help != "" {
		fmt.Fprintf(t, "    %s %s\n", t.paint("help:", color.FgGreen), Plain(f.Help))
	}
}

// sites lists an entry's other places. One that says something else gets a line of its own.
func (t textWriter) sites(e entry) {
	others := e[1:]
	if !t.report.Verbose {
		others = others[:min(len(others), sitesShown)]
	}
	var alike []string
	for _, f := range others {
		if f.Message == e[0].Message {
			alike = append(alike, t.report.lineOf(f.Span))
		} else {
			fmt.Fprintf(t, "    also at %s: %s\n", t.report.lineOf(f.Span), Plain(f.Message))
		}
	}
	if hidden := len(e) - 1 - len(others); hidden > 0 {
		alike = append(alike, count(hidden, "more place"))
	}
	if len(alike) > 0 {
		fmt.Fprintf(t, "    also at %s\n", strings.Join(alike, ", "))
	}
}
