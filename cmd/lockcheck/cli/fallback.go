package cli

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// dropExplained drops each [engine.Finding.Fallback] whose file has another error on the same line or about
// the same subject. Call it once baselines have been applied, since an accepted error explains nothing.
func dropExplained(r *engine.Result) {
	if !slices.ContainsFunc(r.Findings, func(f engine.Finding) bool { return f.Fallback }) {
		return
	}
	type topic struct {
		file    *engine.File
		line    int
		subject string
	}
	topics := func(f engine.Finding) (line, subject topic) {
		return topic{file: f.Span.File, line: f.Span.File.Position(f.Span.Start).Line}, topic{file: f.Span.File, subject: f.Subject}
	}
	explained := map[topic]bool{}
	for _, f := range r.Findings {
		if f.Severity == engine.Error && !f.Fallback {
			line, subject := topics(f)
			explained[line], explained[subject] = true, true
		}
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f engine.Finding) bool {
		line, subject := topics(f)
		return f.Fallback && (explained[line] || explained[subject])
	})
}
