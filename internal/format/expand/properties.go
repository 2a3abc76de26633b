package expand

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// Properties replaces each name between opening and closing, as in ${name} or $(name), with what lookup gives.
// A name with no value stays as it is written, and so does a text that grows past any version or path.
// A text that is one property has the place of that property's value.
func Properties(text model.Text, opening, closing string, lookup func(name string) (model.Text, bool)) model.Text {
	const longest = 1024
	var result strings.Builder
	for rest := text.Value; len(rest)+result.Len() <= longest; {
		before, after, opened := strings.Cut(rest, opening)
		name, after, closed := strings.Cut(after, closing)
		if !opened || !closed {
			return model.Text{Value: result.String() + rest, Span: text.Span}
		}
		value, found := lookup(name)
		if !found {
			value = model.Text{Value: opening + name + closing}
		}
		if rest == text.Value && before == "" && after == "" {
			text.Span = value.Span.Or(text.Span)
		}
		result.WriteString(before + value.Value)
		rest = after
	}
	return text
}
