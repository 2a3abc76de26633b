// Package page describes a report for people once, and writes it as HTML or as Markdown.
// No type here can hold markup, so whatever text a caller gives stays text.
// The HTML is built from nodes that escape themselves, and not by html/template, whose reflection keeps the linker from dropping unused methods.
package page

import (
	"strings"

	g "maragu.dev/gomponents"

	"github.com/lockcheck/lockcheck/internal/words"
)

// A Page is a whole document.
type Page struct {
	// Title says what kind of report it is, and Subject what it is about, if that is known.
	Title, Subject string
	Blocks         []Block
	Footer         Line
}

// A Block is a part of a page that starts on a line of its own.
type Block interface {
	html() g.Node
	markdown(m *markdown)
}

// An Inline is a part of a line.
type Inline interface {
	html() g.Node
	markdown() string
}

// A Tone says how good a piece of news is. Each has a colour and a sign.
type Tone int

// The tones.
const (
	Neutral Tone = iota
	Good
	Unsure
	Caution
	Bad
)

var tones = [...]struct{ class, emoji, outline string }{
	Neutral: {"neutral", "➖", "M4.5 8h7"},
	Good:    {"good", "✅", "M4.5 8.3l2.4 2.4 4.6-5"},
	Unsure:  {"unsure", "❔", "M5.9 6.2a2.1 2.1 0 1 1 3.2 1.8c-.7.4-1.1.7-1.1 1.3M8 11.8v.1"},
	Caution: {"caution", "⚠️", "M8 4.2v4.6M8 11.7v.1"},
	Bad:     {"bad", "❌", "M5.3 5.3l5.4 5.4M10.7 5.3l-5.4 5.4"},
}

// shown returns a text as a page shows it: without secrets or control characters, and without the middle of a huge one.
func shown(text string) string {
	const kept = 2500 // bytes at each end
	if text = words.Plain(text); len(text) <= 2*kept {
		return text
	}
	return strings.ToValidUTF8(text[:kept]+"…"+text[len(text)-kept:], "")
}
