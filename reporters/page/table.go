package page

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// A Table has its most important rows first, since Markdown may leave out the last.
type Table struct {
	Columns []Column
	Rows    []Row
}

// A Row has a cell for each column. If it is shorter, the last are empty.
type Row []Inline

func (r Row) cell(i int) Inline {
	if i < len(r) {
		return r[i]
	}
	return Line{}
}

// A Column is headed by its title, and by its key if it has one.
type Column struct {
	Title Text
	Key   Inline
	Holds Content
}

// Content says what a column holds, and so how it is laid out.
type Content int

// The kinds of content.
const (
	Prose Content = iota
	Names
	Badges
	Numbers
	Bars
)

func (c Content) class() g.Node {
	return g.If(c != Prose, h.Class([...]string{Names: "names", Badges: "badges", Numbers: "numbers", Bars: "bars"}[c]))
}

func (c Column) heading() Line {
	if c.Key == nil {
		return Line{c.Title}
	}
	return Line{c.Key, c.Title}
}

func (t Table) html() g.Node {
	head := g.Map(t.Columns, func(c Column) g.Node { return h.Th(h.Scope("col"), c.Holds.class(), c.heading().html()) })
	rows := g.Map(t.Rows, func(row Row) g.Node {
		cells := make(g.Group, len(t.Columns))
		for i, c := range t.Columns {
			cells[i] = h.Td(c.Holds.class(), row.cell(i).html())
		}
		return g.Group{newline, h.Tr(cells)}
	})
	return h.Div(h.Class("table"), h.Table(h.THead(h.Tr(head)), h.TBody(rows)))
}

// A bar ends a cell even in a code span, unless a backslash escapes it. Parsers disagree on a bar after two backslashes.
var barEscaper = strings.NewReplacer(`\|`, `\\x7c`, `|`, `\|`)

func (t Table) markdown(m *markdown) {
	write := func(row Row) {
		for i := range t.Columns {
			m.WriteString("| " + barEscaper.Replace(row.cell(i).markdown()) + " ")
		}
		m.WriteString("|\n")
	}
	head, rule := Row{}, ""
	for _, c := range t.Columns {
		head, rule = append(head, c.heading()), rule+"|---"
		if c.Holds == Numbers {
			rule += ":"
		}
	}
	m.WriteString("\n")
	write(head)
	m.WriteString(rule + "|\n")
	m.some(len(t.Rows), func(i int) { write(t.Rows[i]) })
}
