package locktest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
)

// Fuzz puts arbitrary text in place of each file of a generated repository. No reader or rule may
// crash, and every finding must have a place within its file.
func Fuzz(f *testing.F, generate func(*rand.Rand) Repository) {
	sound := generate(rand.New(rand.NewPCG(0, 0))).Files
	names := slices.Sorted(maps.Keys(sound))
	for i, name := range names {
		f.Add(uint8(i), sound[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := maps.Clone(sound)
		files[names[int(which)%len(names)]] = text
		for _, finding := range Lint(t, files) {
			if at := finding.Span; at.Start < 0 || at.End < at.Start || at.End > len(at.File.Text()) {
				t.Errorf("%s: %q is placed at %d to %d", at.File.Path, finding.Message, at.Start, at.End)
			}
		}
	})
}

// Expect checks the findings for some files, each written as "PATH RULE SEVERITY", in order.
func Expect(t *testing.T, files ruletest.Files, want ...string) {
	t.Helper()
	findings := Lint(t, files)
	var got []string
	for _, f := range findings {
		got = append(got, f.Span.File.Path+" "+f.Rule.Name+" "+f.Severity.String())
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q:\n%s", got, want, ruletest.Format(findings))
	}
}
