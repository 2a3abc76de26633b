// Package model holds the nouns that readers produce and rules judge: plain data with spans.
//
// What is peculiar to a format is decided by its reader and recorded here, so that no general
// rule needs to know which format it looks at. Values are shared between rules: never change them.
package model

import (
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
)

// A Text is a value and where it is written. The value may differ from the text of the span,
// through escapes, continuations or variables. Both are zero for something that is absent.
type Text struct {
	Value string
	Span  engine.Span
}

// Slice returns part of the value. The span narrows with it if it holds the value verbatim.
func (t Text) Slice(start, end int) Text {
	part := Text{Value: t.Value[start:end], Span: t.Span}
	if t.Span.File != nil && t.Span.Text() == t.Value {
		part.Span.Start, part.Span.End = t.Span.Start+start, t.Span.Start+end
	}
	return part
}

// Cut is [strings.Cut] for a text.
func (t Text) Cut(separator string) (before, after Text, found bool) {
	i := strings.Index(t.Value, separator)
	if i < 0 {
		return t, Text{}, false
	}
	return t.Slice(0, i), t.Slice(i+len(separator), len(t.Value)), true
}

// Trim removes the white space around a text.
func (t Text) Trim() Text {
	start := len(t.Value) - len(strings.TrimLeftFunc(t.Value, unicode.IsSpace))
	return t.Slice(start, start+len(strings.TrimSpace(t.Value)))
}
