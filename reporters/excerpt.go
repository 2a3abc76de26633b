package reporters

import (
	"strings"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
)

// How many bytes of a long line are shown.
const (
	contextShown = 60
	markShown    = 100
)

// An excerpter remembers the lines that it masked last, since many findings may share a huge one.
type excerpter struct {
	lines  engine.Span
	masked string
}

// excerpt returns the first line of a span, safe to print, in three parts: before, in and after
// the span. All are empty for a finding about a whole file.
func (x *excerpter) excerpt(span engine.Span) (before, marked, after string) {
	if span == span.File.Whole() {
		return "", "", ""
	}
	line := span.File.Line(span.File.Position(span.Start).Line)
	if x.lines.File != line.File || line.Start < x.lines.Start || line.End > x.lines.End {
		x.lines, x.masked = masked(line)
	}
	text := x.masked[line.Start-x.lines.Start : line.End-x.lines.Start]
	start, end := min(span.Start, line.End)-line.Start, min(span.End, line.End)-line.Start
	before, marked, after = text[:start], text[start:end], text[end:]
	if len(before) > contextShown {
		before = "…" + strings.ToValidUTF8(before[len(before)-contextShown:], "")
	}
	if len(marked) > markShown {
		marked, after = clip(marked, markShown), ""
	}
	after = clip(after, contextShown)
	// A command could also form across the parts.
	if whole := before + marked + after; strings.Contains(whole, "##[") || strings.Contains(whole, "##vso[") {
		breaker := strings.NewReplacer("[", `\x5b`)
		before, marked, after = breaker.Replace(before), breaker.Replace(marked), breaker.Replace(after)
	}
	return unmask(before), unmask(marked), unmask(after)
}

func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length], "") + "…"
}

// mask stands for each byte of a secret, so that offsets stay as they are until the line is cut.
const mask = "\x00"

// masked returns a line and those that are joined to it, with their secrets masked.
// A URL may go on in the next line.
func masked(line engine.Span) (engine.Span, string) {
	file := line.File
	continued := func(number int) bool {
		text := file.Line(number).Text()
		return strings.HasSuffix(text, `\`) || strings.HasSuffix(text, "`")
	}
	first := file.Position(line.Start).Line
	last := first
	for first > 1 && continued(first-1) {
		first--
	}
	for continued(last) {
		last++
	}
	lines := file.Span(file.Line(first).Start, file.Line(last).End)
	text := []byte(lines.Text())
	for _, part := range engine.Hidden(lines.Text()) {
		copy(text[part.Start:], strings.Repeat(mask, part.End-part.Start))
	}
	return lines, string(text)
}

// unmask prints each masked run as three stars, whatever its length.
func unmask(text string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, mask)
		out.WriteString(plain)
		if !found {
			return words.Inert("|" + out.String())[1:] // an excerpt never starts a line
		}
		out.WriteString("***")
		text = strings.TrimLeft(rest, mask)
	}
}

func width(text string) int { return utf8.RuneCountInString(text) }
