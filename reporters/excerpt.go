package reporters

import (
	"strings"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
)

// How many bytes of a long line are shown.
const (
	contextShown = 60
	markShown    = 100
)

// excerpt returns the first line of a span, safe to print, in three parts: before, in and after
// the span. All are empty for a finding about a whole file.
func excerpt(span engine.Span) (before, marked, after string) {
	if span == span.File.Whole() {
		return "", "", ""
	}
	line := span.File.Line(span.File.Position(span.Start).Line)
	text := masked(line)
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

// masked returns a line with its secrets masked. A URL may go on past a backslash, so the lines
// that are joined to this one are searched with it.
func masked(line engine.Span) string {
	file := line.File
	number := file.Position(line.Start).Line
	first, last := number, number
	for first > 1 && strings.HasSuffix(file.Line(first-1).Text(), `\`) {
		first--
	}
	for strings.HasSuffix(file.Line(last).Text(), `\`) {
		last++
	}
	var joined strings.Builder
	offset := 0
	for n := first; n <= last; n++ {
		if n == number {
			offset = joined.Len()
		}
		joined.WriteString(strings.TrimSuffix(file.Line(n).Text(), `\`))
	}
	text := []byte(line.Text())
	for _, secret := range engine.Secrets(joined.String()) {
		for i := max(secret.Start-offset, 0); i < min(secret.End-offset, len(text)); i++ {
			text[i] = mask[0]
		}
	}
	return string(text)
}

// unmask prints each masked run as three stars, whatever its length.
func unmask(text string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, mask)
		out.WriteString(plain)
		if !found {
			return inert("|" + out.String())[1:] // an excerpt never starts a line
		}
		out.WriteString("***")
		text = strings.TrimLeft(rest, mask)
	}
}

func width(text string) int { return utf8.RuneCountInString(text) }
