package rules_test

import (
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

// With every rule on and nothing ignored, an input that is not pinned is never passed in silence.
func TestEachLooseInputHasAFinding(t *testing.T) {
	all := registry(t)
	eachFixture(t, func(t *testing.T, files ruletest.Files) {
		s := files.Snapshot()
		result, err := engine.Run(t.Context(), engine.Job{Registry: all, Selection: engine.Selection{Preset: engine.Strict}, Snapshot: s, NoIgnores: true})
		if err != nil || result.Err != nil {
			t.Fatal(err, result)
		}
		for _, in := range s.Loose() {
			if !slices.ContainsFunc(result.Findings, func(f engine.Finding) bool { return speaksOf(f, in) }) {
				t.Errorf("%s:%d: %s has no finding", in.Span.File.Path, in.Span.File.Position(in.Span.Start).Line, in.Name)
			}
		}
		if c := result.Coverage; c.VersionOnly+c.Floating+c.Unknown != len(s.Loose())+len(s.Problems()) {
			t.Errorf("%+v does not count the %d loose inputs and %d unreadable files", c, len(s.Loose()), len(s.Problems()))
		}
	})
}

// speaksOf accepts any finding for an input that has a version, since one stands for a whole lock.
func speaksOf(f engine.Finding, in engine.Input) bool {
	at := func(span engine.Span) bool {
		return span.File == in.Span.File && span.File.Position(span.Start).Line == span.File.Position(in.Span.Start).Line
	}
	return in.State == engine.InputVersionOnly || at(f.Span) || slices.ContainsFunc(f.Related, func(n engine.Note) bool { return at(n.Span) }) ||
		f.Span.File == in.Span.File && (f.Subject == in.Name || f.Subject == in.Span.File.Path)
}
