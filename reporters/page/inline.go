package page

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// A Line is inlines with spaces between them.
type Line []Inline

func (l Line) html() g.Node {
	var nodes g.Group
	for i, inline := range l {
		nodes = append(nodes, g.If(i > 0, g.Text(" ")), inline.html())
	}
	return nodes
}

func (l Line) markdown() string {
	var parts []string
	for _, inline := range l {
		if part := inline.markdown(); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

// Lines stand one below another.
type Lines []Line

func (lines Lines) html() g.Node { return g.Map(lines, func(l Line) g.Node { return h.Div(l.html()) }) }

func (lines Lines) markdown() string {
	var parts []string
	for _, l := range lines {
		parts = append(parts, l.markdown())
	}
	return strings.Join(parts, " · ") // a cell of a table has one line
}

// Text is prose, in which what stands between backticks is code.
type Text string

// A piece is a stretch of prose or of code.
type piece struct {
	text string
	code bool
}

func (t Text) pieces() (pieces []piece) {
	for rest := shown(string(t)); rest != ""; {
		before, after, _ := strings.Cut(rest, "`")
		code, after, closed := strings.Cut(after, "`")
		if !closed || code == "" {
			return append(pieces, piece{text: rest})
		}
		pieces, rest = append(pieces, piece{text: before}, piece{code, true}), after
	}
	return pieces
}

func (t Text) html() g.Node {
	return g.Map(t.pieces(), func(p piece) g.Node {
		if p.code {
			return h.Code(g.Text(p.text))
		}
		return g.Text(p.text)
	})
}

func (t Text) markdown() string { return prose(t.pieces()) }

// Code is a name, a path or a command.
type Code string

func (c Code) html() g.Node     { return g.If(c != "", h.Code(g.Text(shown(string(c))))) }
func (c Code) markdown() string { return codeSpan(shown(string(c))) }

// Aside is a line that matters less than its neighbours.
type Aside Line

func (a Aside) html() g.Node     { return h.Span(h.Class("aside"), Line(a).html()) }
func (a Aside) markdown() string { return Line(a).markdown() }

// A Badge is a verdict in a few words. It has a sign too, so that it needs no colour.
type Badge struct {
	Tone Tone
	Text Text
}

func (b Badge) html() g.Node {
	return h.Span(h.Class("badge "+tones[b.Tone].class), sign(b.Tone), b.Text.html())
}

func (b Badge) markdown() string { return tones[b.Tone].emoji + " **" + b.Text.markdown() + "**" }

// A Link leads to the [Fold] or [Section] with an ID. In Markdown, where a forge rewrites IDs, it is only its label.
type Link struct {
	ID    string
	Label Inline
}

func (l Link) html() g.Node     { return h.A(h.Href("#"+l.ID), l.Label.html()) }
func (l Link) markdown() string { return l.Label.markdown() }
