// Package expand holds what the variables of every build file have in common: a value of which
// the repository may give only a part.
package expand

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Outside stands in a value for a part that the repository does not give.
const Outside = "\x00"

const (
	// maxValue bounds a value, so that a variable that doubles itself cannot use up memory.
	maxValue   = 4096
	tooLong    = "a text past the limit of 4096 bytes"
	maxOrigins = 8
)

// A Value is a text after expansion.
type Value struct {
	Text string
	// Missing names the first variable or expression that is [Outside] in Text.
	Missing string
	// Origins are the definitions of the variables that went into it.
	Origins []engine.Note
}

// Missing returns the value of a variable or expression that the repository does not give.
func Missing(name string) Value { return Value{Text: Outside, Missing: name} }

// Known reports whether the repository gives all of the value.
func (v Value) Known() bool { return !strings.Contains(v.Text, Outside) }

// Shown returns the text for a message, with ${NAME} for what is missing.
func (v Value) Shown() string { return strings.ReplaceAll(v.Text, Outside, "${"+v.Missing+"}") }

// SetAt returns the value with one more origin.
func (v Value) SetAt(name string, at engine.Span) Value {
	v.Origins = slices.Clip(v.Origins)
	v.draw(Value{Origins: []engine.Note{{Span: at, Message: name + " is set here"}}})
	return v
}

// Append adds a part to the end of the value.
func (v *Value) Append(part Value) {
	if len(v.Text)+len(part.Text) > maxValue {
		part = Missing(tooLong)
		v.Text = ""
	}
	v.Text += part.Text
	v.draw(part)
}

// draw takes over what is known of the source of a part.
func (v *Value) draw(part Value) {
	v.Missing = cmp.Or(v.Missing, part.Missing)
	for _, origin := range part.Origins {
		if len(v.Origins) < maxOrigins && !slices.Contains(v.Origins, origin) {
			v.Origins = append(v.Origins, origin)
		}
	}
}

// Definitions are variables as a file writes them, by name.
type Definitions map[string]model.Text
