package reporters

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/internal/group"
)

// writeText writes findings for people: the place, the source line, the cause and a next step.
func writeText(w io.Writer, r *Report) error {
	t := textWriter{Builder: &strings.Builder{}, excerpter: &excerpter{}, report: r}
	all, entries := sections(r), 0
	for _, s := range all {
		entries += len(s.entries)
	}
	if r.Verbose || entries <= roomyEntries {
		for i, s := range all {
			all[i].shown, all[i].detailed = len(s.entries), len(s.entries)
		}
	} else {
		room := mostLines - t.height(textWriter.summary) - 2 // for the sections that are left out
		fit(all, r.FailOn, room, func(s section) int { return t.height(func(t textWriter) { t.section(s) }) })
	}
	for _, s := range all {
		t.section(s)
	}
	t.unshown(all)
	t.summary()
	_, err := io.WriteString(w, t.String())
	return err
}

type textWriter struct {
	*strings.Builder
	*excerpter
	report *Report
}

// height returns the number of lines that a part of the report would take.
func (t textWriter) height(write func(textWriter)) int {
	t.Builder = &strings.Builder{}
	write(t)
	return strings.Count(t.String(), "\n")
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

// section writes the entries that are shown, those with one help together and that help below them.
func (t textWriter) section(s section) {
	if s.shown == 0 {
		return
	}
	written := 0
	for _, alike := range group.By(s.entries[:s.shown], func(e *Entry) (string, bool) { return (*e)[0].Help, !t.report.Verbose }) {
		if written > 0 && written < s.detailed {
			fmt.Fprintln(t)
		}
		for _, e := range alike {
			t.entry(e, written < s.detailed)
			written++
		}
		if help := alike[0][0].Help; help != "" {
			fmt.Fprintf(t, "    %s %s\n", t.paint("help:", color.FgGreen), Plain(help))
		}
	}
	if hidden := len(s.entries) - s.shown; hidden > 0 {
		fmt.Fprintf(t, "… and %d more of %s %s; --verbose shows all\n", hidden, s.lead().Rule.Code, s.lead().Rule.Name)
	}
	fmt.Fprintln(t)
}

// unshown counts the entries of the sections for which there was no room.
func (t textWriter) unshown(all []section) {
	var counts []string
	for _, s := range all {
		if f := s.lead(); s.shown == 0 {
			counts = append(counts, fmt.Sprintf("%s of %s %s", words.Count(len(s.entries), f.Severity.String()), f.Rule.Code, f.Rule.Name))
		}
	}
	if len(counts) > 0 {
		fmt.Fprintf(t, "… and %s; --verbose shows all\n\n", strings.Join(counts, ", "))
	}
}

func (t textWriter) entry(e Entry, detailed bool) {
	t.headline(e.Lead())
	if detailed {
		t.details(e[0])
	}
	if detailed || e[0].Cause == "" { // the headline of a cause has the count
		t.sites(e)
	}
}

func (t textWriter) headline(f engine.Finding) {
	verdict := t.paint(f.Severity.String(), severityColors[f.Severity], color.Bold)
	fmt.Fprintf(t, "%s: %s %s %s: %s\n", t.paint(t.report.place(f.Span), color.Bold), verdict, f.Rule.Code, f.Rule.Name, Plain(f.Message))
}

func (t textWriter) details(f engine.Finding) {
	if before, marked, after := t.excerpt(f.Span); before+marked+after != "" {
		number := fmt.Sprint(f.Span.File.Position(f.Span.Start).Line)
		fmt.Fprintf(t, "  %s | %s%s%s\n", number, before, marked, after)
		carets := t.paint(strings.Repeat("^", max(width(marked), 1)), severityColors[f.Severity])
		fmt.Fprintf(t, "  %*s | %*s%s\n", len(number), "", width(before), "", carets)
	}
	notes := slices.DeleteFunc(slices.Clone(f.Related), func(note engine.Note) bool { return note.Span == note.Span.File.Whole() })
	for i, note := range notes {
		if !t.report.Verbose && i == notesShown && len(notes) > notesShown+1 {
			fmt.Fprintf(t, "    see %s with --verbose\n", words.Count(len(notes)-i, "more place"))
			break
		}
		fmt.Fprintf(t, "    see %s: %s\n", t.report.lineOf(note.Span), Plain(note.Message))
	}
}

// sites lists an entry's other places. One that says something else gets a line of its own.
func (t textWriter) sites(e Entry) {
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
	if list := places(alike, len(e)-1-len(others)); list != "" {
		fmt.Fprintf(t, "    also at %s\n", list)
	}
}
