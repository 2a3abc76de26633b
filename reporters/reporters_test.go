package reporters_test

import (
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/reporters"
)

var rule = &engine.Rule{
	Code: "XMP001", Name: "sample", Category: "example", Severity: engine.Error, Summary: "All is well.", Doc: "A page.",
}

func report(findings ...engine.Finding) *reporters.Report {
	result := &engine.Result{Rules: []*engine.Rule{rule}, Findings: findings, Coverage: engine.Coverage{Files: 2, Inputs: 5, Pinned: 2}}
	return &reporters.Report{Result: result, Version: "1.2.3", FailOn: engine.Error}
}

func write(t *testing.T, format reporters.Format, r *reporters.Report) string {
	var out strings.Builder
	if err := format.Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// The files in testdata are what programs depend on: fields may be added to them, never changed.
func TestFormats(t *testing.T) {
	first, second := engine.NewFile("a b/é,1.txt", []byte("né 😀 alder\nbirch\n")), engine.NewFile("c.txt", []byte("alder"))
	r := report(
		engine.Finding{
			Rule: rule, Severity: engine.Error, Span: first.Span(9, 14), Subject: "alder", Fingerprint: "f1",
			Message: "alder is 100% [wrong]", Help: "put it right", Related: []engine.Note{{Span: second.Span(0, 5), Message: "it is set here"}},
		},
		engine.Finding{Rule: rule, Severity: engine.Warning, Span: first.Span(9, 20), Subject: "birch", Fingerprint: "f2", Message: "two lines"},
		engine.Finding{Rule: rule, Severity: engine.Unknown, Span: second.Whole(), Subject: "c", Fingerprint: "f3", Message: "nobody knows"},
	)
	for _, format := range reporters.Formats() {
		ruletest.Golden(t, filepath.Join("testdata", format.Name+".golden"), write(t, format, r))
	}
}

func TestRepositoryTextStaysText(t *testing.T) {
	pieces := []string{
		"a", " ", "\n", "\r", "\x1b[31m", "\u009b", "\u202e", "\xff", "::error::", "##[error]", "##vso[task]", "#", "[", "%0A",
		" https://user:hunter2@host.example/ ", " https://host.example/?token=hunter2 ",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var parts []string
		for range 1 + random.IntN(6) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		text := strings.Join(parts, "")
		file, redacted := engine.NewFile(engine.Redact(text), []byte(text)), engine.Redact(text) // as the engine hands findings over
		start := random.IntN(len(text))
		at := file.Span(start, start+random.IntN(len(text)-start+1))
		r := report(engine.Finding{
			Rule: rule, Severity: engine.Error, Span: at, Subject: redacted, Message: redacted, Help: redacted,
			Related: []engine.Note{{Span: at, Message: redacted}},
		})
		for _, format := range reporters.Formats() {
			out := write(t, format, r)
			if strings.Contains(out, "hunter2") || strings.Contains(out, "##[") || strings.Contains(out, "##vso[") ||
				strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
				t.Fatalf("%s: %q", format.Name, out)
			}
			commands := 0
			for line := range strings.Lines(out) {
				if strings.HasPrefix(strings.TrimSpace(line), "::") {
					commands++
				}
			}
			if want := map[string]int{"github": 1}[format.Name]; commands != want {
				t.Fatalf("%s has %d workflow commands: %q", format.Name, commands, out)
			}
		}
	}
}

func TestSARIFKeepsTheGravestWithinGitHubsLimit(t *testing.T) {
	file := engine.NewFile("a", nil)
	findings := make([]engine.Finding, 25_001)
	for i := range findings {
		findings[i] = engine.Finding{Rule: rule, Severity: engine.Warning, Span: file.Whole(), Message: "minor"}
	}
	findings[25_000].Severity = engine.Error
	var log struct {
		Runs []struct{ Results []struct{ Level string } }
	}
	sarif, _ := reporters.Named("sarif")
	out := write(t, sarif, report(findings...))
	if err := json.Unmarshal([]byte(out), &log); err != nil {
		t.Fatal(err)
	}
	if results := log.Runs[0].Results; len(results) != 25_000 || results[0].Level != "error" || !strings.Contains(out, "25000 of 25001") {
		t.Errorf("got %d results, the first a %s", len(results), results[0].Level)
	}
}
