package pin

import "github.com/lockcheck/lockcheck/engine"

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
	From  string `json:"from"`
	To    string `json:"to"`
	Title string `json:"title,omitempty"`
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
		report.Changes = append(report.Changes, listedChange{place(c.Span, c.Reference), c.Span.Redact(c.From), c.Span.Redact(c.To), c.Span.Redact(c.Title)})
	}
	for _, left := range plan.Left {
		report.Left = append(report.Left, listedLeft{place(left.Span, left.Reference), left.Cause.String(), engine.Redact(left.Reason)})
	}
	return report
}
