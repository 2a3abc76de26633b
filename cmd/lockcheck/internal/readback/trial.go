// Package readback reads a repository again after edits to it, before anything is written.
package readback

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// A Trial is a repository with fixes applied in memory.
type Trial struct {
	Before, After *engine.Snapshot
	Rewrites      []engine.Rewrite

	edits edits
}

// Try applies fixes, which must not overlap.
func Try(s *engine.Snapshot, fixes ...*engine.Fix) (*Trial, error) {
	rewrites, err := engine.Apply(fixes...)
	if err != nil {
		return nil, err
	}
	overlay := engine.Overlay{}
	for _, rewrite := range rewrites {
		overlay[rewrite.Path] = rewrite.Data
	}
	return &Trial{Before: s, After: s.With(overlay), Rewrites: rewrites, edits: place(fixes)}, nil
}

// Added returns the findings that are there only after the edits. An edit may change the subject of
// a finding, so one that stands where its rule had one as grave is not new.
func (t *Trial) Added(before, after []engine.Finding) []engine.Finding {
	type identity struct {
		rule          *engine.Rule
		path, subject string
		start         int
	}
	subjects, places := map[identity]int{}, map[identity]engine.Severity{}
	for _, f := range before {
		subjects[identity{rule: f.Rule, path: f.Span.File.Path, subject: f.Subject}]++
		at := identity{rule: f.Rule, path: f.Span.File.Path, start: t.edits.start(f.Span)}
		places[at] = max(places[at], f.Severity)
	}
	return slices.DeleteFunc(slices.Clone(after), func(f engine.Finding) bool {
		subject := identity{rule: f.Rule, path: f.Span.File.Path, subject: f.Subject}
		subjects[subject]--
		return subjects[subject] >= 0 || f.Severity <= places[identity{rule: f.Rule, path: f.Span.File.Path, start: f.Span.Start}]
	})
}

// Remains reports whether the edits have failed to remove one of the findings from before them. Another
// that takes its place counts as the same, unless it has a repair of its own.
func (t *Trial) Remains(f engine.Finding, before, after []engine.Finding) bool {
	were, are := within(before, f, f.Span.Start, f.Span.End), within(after, f, t.edits.start(f.Span), t.edits.end(f.Span))
	return slices.ContainsFunc(are, func(g engine.Finding) bool { return g.Subject == f.Subject && g.Message == f.Message }) ||
		len(slices.DeleteFunc(are, func(g engine.Finding) bool { return g.Pinnable })) >= len(were)
}

// within returns those of a run's findings that have the rule and the file of another, and start in a range.
func within(sorted []engine.Finding, like engine.Finding, start, end int) (found []engine.Finding) {
	path := like.Span.File.Path
	i, _ := slices.BinarySearchFunc(sorted, start, func(f engine.Finding, start int) int {
		return cmp.Or(cmp.Compare(f.Span.File.Path, path), cmp.Compare(f.Span.Start, start))
	})
	for _, f := range sorted[i:] {
		if f.Span.File.Path != path || f.Span.Start >= max(end, start+1) {
			break
		}
		if f.Rule == like.Rule {
			found = append(found, f)
		}
	}
	return found
}
