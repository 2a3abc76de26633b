package script

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// List is the [model.Editor] of a command that no shell reads: a JSON list of its words, as in a Dockerfile's exec form.
type List struct{}

// Edit implements [model.Editor].
func (List) Edit(w model.Word, value string) (engine.Edit, bool) {
	at, ok := listItem(w)
	if !ok || !fitsList(value) {
		return engine.Edit{}, false
	}
	return engine.Edit{Span: at, NewText: escapeString(value)}, true
}

// Insert implements [model.Editor].
func (List) Insert(after model.Word, values []string) (engine.Edit, bool) {
	at, ok := listItem(after)
	if !ok || !fitsList(strings.Join(values, " ")) {
		return engine.Edit{}, false
	}
	var text strings.Builder
	for _, value := range values {
		text.WriteString(`", "` + escapeString(value)) // the word's own quote closes the last
	}
	return engine.Edit{Span: at.File.Span(at.End, at.End), NewText: text.String()}, true
}

// Pipeline implements [model.Editor]. With no shell there is none.
func (List) Pipeline(model.Word) []string { return nil }

// Replace implements [model.Editor]. With no shell, commands cannot be joined.
func (List) Replace(model.Word, []string) (engine.Edit, bool) { return engine.Edit{}, false }

// listItem returns the place between a word's double quotes, if it is written there as it is and is one of a list.
func listItem(w model.Word) (engine.Span, bool) {
	at, text := w.Span, w.Span.File.Text()
	return at, at.Text() == w.Value && w.Known() && strings.HasSuffix(text[:at.Start], `"`) && strings.HasPrefix(text[at.End:], `"`) &&
		opensList(text[:at.Start-1])
}

// opensList reports whether a text ends with a [ and items that have no escape. After one, a word's place may be its twin's.
func opensList(text string) bool {
	for {
		rest, isItem := strings.CutSuffix(strings.TrimRight(text, blanks+`,\`), `"`)
		start := strings.LastIndexAny(rest, `"\`)
		if !isItem || start < 0 || rest[start] != '"' {
			return !isItem && strings.HasSuffix(rest, "[")
		}
		text = rest[:start]
	}
}

// fitsList refuses a $, since some tools put their own variables into such lists.
func fitsList(value string) bool { return printable(value) && !strings.Contains(value, "$") }
