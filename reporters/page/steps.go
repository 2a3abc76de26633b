package page

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// A Step is one level to reach.
type Step struct {
	Title Text
	Badge Badge
	Note  Text
	// Marks are its criteria. Each is drawn as a sign, whose text shows under the pointer.
	Marks []Badge
	// Aimed says that the step is meant to be reached, so that it stands out.
	Aimed bool
}

// Steps are drawn as a staircase, the lowest first.
type Steps []Step

func (steps Steps) html() g.Node {
	return h.Ol(h.Class("steps"), g.Map(steps, func(s Step) g.Node {
		class := tones[s.Badge.Tone].class
		if s.Aimed {
			class += " aimed"
		}
		marks := g.Map(s.Marks, func(b Badge) g.Node {
			text := shown(string(b.Text))
			return h.Span(h.Class("badge "+tones[b.Tone].class), h.Role("img"), h.Aria("label", text), h.Title(text), sign(b.Tone))
		})
		return h.Li(h.Class(class), h.Strong(s.Title.html()), s.Badge.html(), h.Span(h.Class("marks"), marks), Aside{s.Note}.html())
	}))
}

func (steps Steps) markdown(m *markdown) {
	table := Table{Columns: []Column{{Title: "Level"}, {Title: "State"}, {Title: "Criteria"}}}
	for _, s := range steps {
		table.Rows = append(table.Rows, Row{s.Title, s.Badge, s.Note})
	}
	table.markdown(m)
}
