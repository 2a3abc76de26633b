package pin

import (
	"bufio"
	"fmt"
	"io"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// WriteText writes a line for each change, and for each reference that is left.
func (plan *Plan) WriteText(w io.Writer, display func(string) string) error {
	out := bufio.NewWriter(w)
	say := func(at engine.Span, text string) {
		fmt.Fprintf(out, "%s:%d: %s\n", display(at.File.Path), at.File.Position(at.Start).Line, reporters.Plain(text))
	}
	for _, c := range plan.Changes {
		switch {
		case c.To == "":
			say(c.Span, "dropped "+c.Reference)
		case c.From == "":
			say(c.Span, "pinned "+c.Reference+" to "+c.To)
		default:
			say(c.Span, "moved "+c.Reference+" to "+c.To)
		}
	}
	if plan.Pruned {
		fmt.Fprintf(out, "%s: dropped the entries of what was pinned\n", display(baseline.Name))
	}
	for _, left := range plan.Left {
		say(left.Span, "left "+left.Reference+": "+left.Reason)
	}
	return out.Flush()
}

// A Report is a plan as the JSON of `lockcheck pin`.
type Report struct {
	Version int            `json:"version"`
	Changes []listedChange `json:"changes"`
	Left    []listedLeft   `json:"left"`
}

type listedPlace struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Reference string `json:"reference"`
}

type listedChange struct {
	listedPlace
	From string `json:"from"`
	To   string `json:"to"`
}

type listedLeft struct {
	listedPlace
	Cause  string `json:"cause"`
	Reason string `json:"reason"`
}

// Report describes the plan for programs.
func (plan *Plan) Report() Report {
	place := func(at engine.Span, reference string) listedPlace {
		return listedPlace{at.File.Path, at.File.Position(at.Start).Line, engine.Redact(reference)}
	}
	report := Report{Version: 1, Changes: []listedChange{}, Left: []listedLeft{}}
	for _, c := range plan.Changes {
		report.Changes = append(report.Changes, listedChange{place(c.Span, c.Reference), c.From, c.To})
	}
	for _, left := range plan.Left {
		report.Left = append(report.Left, listedLeft{place(left.Span, left.Reference), left.Cause.String(), engine.Redact(left.Reason)})
	}
	return report
}
