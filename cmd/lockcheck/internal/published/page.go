package published

import (
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/reporters/page"
)

// Page draws the levels side by side, and lists the criteria of each.
func (s *Status) Page() page.Page {
	var (
		steps    page.Steps
		sections []page.Block
	)
	for i, g := range s.groups() {
		steps = append(steps, s.step(g))
		sections = append(sections, page.Section{ID: fmt.Sprint("step-", i+1), Title: page.Text(g.heading()), Blocks: []page.Block{g.table()}})
	}
	blocks := []page.Block{s.verdict(), steps}
	if s.claimed < envelope.Level1 {
		blocks = append(blocks, page.Paragraph{page.Aside{page.Text("Levels 1 to 3 are vaibify's. The project claims none of them, and can be published without them.")}})
	}
	return page.Page{Title: "Envelope status", Subject: s.Project.Name, Blocks: append(blocks, sections...)}
}

func (s *Status) verdict() page.Verdict {
	verdict := page.Verdict{Lines: []page.Line{{page.Code(s.Project.Path), page.Text("is held to the level"), page.Code(s.Claimed)}}}
	var claimed, unknown int
	for _, g := range s.groups() {
		if s.claimed.Includes(g.of) {
			claimed, unknown = claimed+1, unknown+g.count(envelope.Unknown)
		}
	}
	switch {
	case s.fails:
		verdict.Badge = page.Badge{Tone: page.Bad, Text: "Something that the project claims is not met"}
	case claimed == 0:
		verdict.Badge = page.Badge{Tone: page.Neutral, Text: "The project claims no level"}
	case unknown > 0:
		verdict.Badge = page.Badge{Tone: page.Unsure, Text: "Not all that the project claims is known to be met"}
	default:
		verdict.Badge = page.Badge{Tone: page.Good, Text: "All that the project claims is met"}
	}
	return verdict
}

func (s *Status) step(g group) page.Step {
	step := page.Step{Title: page.Text(g.name()), Badge: badge(g.State), Aimed: s.claimed.Includes(g.of)}
	for _, c := range g.Criteria {
		step.Marks = append(step.Marks, page.Badge{Tone: badge(c.State).Tone, Text: page.Text(c.Title + ": " + spell(c.State))})
	}
	step.Note = page.Text(fmt.Sprintf("%d of %d met", g.count(envelope.Met), len(g.Criteria)-g.count(envelope.NotApplicable)))
	if step.Aimed {
		step.Note += ", claimed"
	}
	return step
}

func (g group) count(state envelope.State) (n int) {
	for _, c := range g.Criteria {
		if c.State == state {
			n++
		}
	}
	return n
}

func (g group) table() page.Table {
	table := page.Table{Columns: []page.Column{{Title: "State", Holds: page.Badges}, {Title: "Criterion", Holds: page.Names}, {Title: "Why, and what comes next"}}}
	for _, c := range g.Criteria {
		var why page.Lines
		for _, one := range c.Causes {
			why = append(why, page.Line{page.Code(strings.TrimSuffix(one.place(), ": ")), page.Text(one.Message)})
		}
		if len(why) == 0 && c.Reason != "" {
			why = append(why, page.Line{page.Text(c.Reason)})
		}
		if c.Next != "" {
			why = append(why, page.Line{page.Aside{page.Text("Next:")}, page.Text(c.Next)})
		}
		table.Rows = append(table.Rows, page.Row{badge(c.State), page.Text(c.Title), why})
	}
	return table
}

func badge(state envelope.State) page.Badge {
	tones := map[envelope.State]page.Tone{envelope.Met: page.Good, envelope.NotMet: page.Bad, envelope.Unknown: page.Unsure}
	return page.Badge{Tone: tones[state], Text: page.Text(spell(state))}
}
