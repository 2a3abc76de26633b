package script

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// AsWritten returns a text about a command without the names that [Placeholder] has made up for it.
// A word that holds one is quoted as the file has it. Where that would say less, the name gives way to an ellipsis.
func AsWritten(text string, c *model.Command) string {
	for _, word := range c.Args {
		// Variables that are empty on one way through a script leave an address that says nothing.
		if hasEmptyPart(word.Value) && !hasEmptyPart(word.Span.Text()) && strings.Contains(word.Span.Text(), "://") {
			text = strings.ReplaceAll(text, word.Value, strings.Trim(word.Span.Text(), `"'`))
		}
	}
	if !strings.Contains(text, "${") {
		return text
	}
	var sources strings.Builder
	sources.WriteString(c.Span.Text())
	for _, word := range c.Args {
		sources.WriteString(" " + word.Origin.Text())
	}
	own := sources.String()
	withEllipses := func(text string) string {
		var out strings.Builder
		from := 0
		for start, end := range Delimited(text, "${", "}") {
			if madeUp(text[start+2:end-1], own) {
				gap := "…"
				if (start == 0 || text[start-1] == ' ') && (end == len(text) || text[end] == ' ') {
					gap = "a computed value"
				}
				out.WriteString(text[from:start] + gap)
				from = end
			}
		}
		return out.String() + text[from:]
	}
	var pairs []string
	for _, word := range c.Args {
		if !word.Known() && withEllipses(word.Value) != word.Value {
			if written := writtenForm(word); written != "" {
				pairs = append(pairs, word.Value, written)
			}
		}
	}
	return withEllipses(strings.NewReplacer(pairs...).Replace(text))
}

func hasEmptyPart(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	return strings.Contains(rest, "//")
}

// madeUp reports whether what stands between ${ and } is a placeholder's name that is no variable of some text.
// Such a name comes from a program or an expression, so one all in capitals is a variable wherever it is written.
func madeUp(name, text string) bool {
	return name != strings.ToUpper(name) && Placeholder(name) == "${"+name+"}" &&
		!strings.Contains(text, "$"+name) && !strings.Contains(text, "${"+name)
}

// writtenForm returns the text of a word, or of the variable that gives it, if that shows as much as its value does.
func writtenForm(word model.Word) string {
	known, _, _ := strings.Cut(word.Value, "${")
	known = known[:min(len(known), len("https://"))]
	for _, text := range []string{word.Span.Text(), word.Origin.Text(), definition(word.Span)} {
		if text != "" && !strings.Contains(text, "\n") && strings.HasPrefix(strings.TrimLeft(text, `"'`), known) {
			if len(text) > 1 && strings.Count(text, `"`) == 2 {
				text = strings.ReplaceAll(text, `"`, "")
			}
			return text
		}
	}
	return ""
}

// definition returns the text that a word's file assigns, once, to the variable of make which that word is, or "".
func definition(word engine.Span) (text string) {
	name, ok := strings.CutPrefix(strings.Trim(word.Text(), `"'`), "$(")
	if !ok {
		return ""
	}
	for line := range strings.Lines(word.File.Text()) {
		if left, value, _ := strings.Cut(line, "="); strings.Trim(left, " \t:?")+")" == name {
			if text != "" {
				return ""
			}
			text = strings.TrimSpace(value)
		}
	}
	return text
}
