package page

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// A Paragraph is a line that stands by itself.
type Paragraph Line

func (p Paragraph) html() g.Node         { return h.P(Line(p).html()) }
func (p Paragraph) markdown(m *markdown) { m.paragraph(Line(p).markdown()) }

// A Section is blocks under a heading.
type Section struct {
	// ID is what the table of contents leads to.
	ID     string
	Title  Text
	Blocks []Block
}

func (s Section) html() g.Node {
	return h.Section(h.ID(s.ID), h.H2(s.Title.html()), g.Map(s.Blocks, Block.html), newline)
}

func (s Section) markdown(m *markdown) {
	m.paragraph("### " + s.Title.markdown())
	m.blocks(s.Blocks)
}

// A Verdict is what a reader should see first.
type Verdict struct {
	Badge
	Lines []Line
}

func (v Verdict) html() g.Node {
	return h.Div(h.Class("verdict "+tones[v.Tone].class), h.P(v.Badge.html()), g.Map(v.Lines, func(l Line) g.Node { return h.P(l.html()) }))
}

func (v Verdict) markdown(m *markdown) {
	m.paragraph(v.Badge.markdown())
	m.some(len(v.Lines), func(i int) { m.paragraph(v.Lines[i].markdown()) })
}

// A Figure is a short value, such as a number, and what it is of.
type Figure struct {
	Value Inline
	Label Text
}

// Figures are shown side by side.
type Figures []Figure

func (figures Figures) html() g.Node {
	return h.Dl(h.Class("figures"), g.Map(figures, func(f Figure) g.Node { return h.Div(h.Dt(f.Label.html()), h.Dd(f.Value.html())) }))
}

func (figures Figures) markdown(m *markdown) {
	table := Table{Rows: []Row{nil}}
	for _, f := range figures {
		table.Columns, table.Rows[0] = append(table.Columns, Column{Title: f.Label, Holds: Numbers}), append(table.Rows[0], f.Value)
	}
	table.markdown(m)
}

// A Fold shows a heading and a note, and its blocks once it is opened or printed.
type Fold struct {
	// ID is what a [Link] leads to. It may be empty.
	ID            string
	Heading, Note Line
	// Label says what there is to open, as in "3 places".
	Label  Text
	Blocks []Block
}

// Folds are a list, the most important first.
type Folds []Fold

func (folds Folds) html() g.Node {
	return h.Div(h.Class("folds"), g.Map(folds, func(f Fold) g.Node {
		return g.Group{newline, h.Details(
			h.Summary(h.Span(h.Class("heading"), f.Heading.html()), h.Span(h.Class("label"), f.Label.html()),
				g.If(len(f.Note) > 0, h.Span(h.Class("note"), f.Note.html()))),
			h.Div(g.If(f.ID != "", h.ID(f.ID)), g.Map(f.Blocks, Block.html)))} // a browser opens what holds the target of a link
	}))
}

func (folds Folds) markdown(m *markdown) {
	m.some(len(folds), func(i int) {
		f := folds[i]
		m.paragraph(strings.Repeat("#", min(4+m.depth, 6)) + " " + f.Heading.markdown())
		m.paragraph(f.Note.markdown())
		m.fold(f.Label, f.Blocks)
	})
}
