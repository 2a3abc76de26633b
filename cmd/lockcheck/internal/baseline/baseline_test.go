package baseline_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/engine"
)

func TestAFindingThatGrewGraverIsNew(t *testing.T) {
	rule := &engine.Rule{Name: "sample"}
	result := &engine.Result{Findings: []engine.Finding{
		{Rule: rule, Fingerprint: "same", Severity: engine.Warning},
		{Rule: rule, Fingerprint: "graver", Severity: engine.Error},
	}}
	baseline.Baseline{{Fingerprint: "same", Severity: "warning"}, {Fingerprint: "graver", Severity: "warning"}}.Apply(result)
	if len(result.Findings) != 1 || result.Findings[0].Fingerprint != "graver" || result.Baselined != 1 {
		t.Errorf("got %+v", result)
	}
}

// Whatever is read is written again whole.
func FuzzRead(f *testing.F) {
	f.Add(`{"version": 1, "findings": [{"path": "a\u001b##[", "rule": "r", "subject": "é", "severity": "error", "fingerprint": "f"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := baseline.Read(engine.NewFile(baseline.Name, []byte(text)))
		if err != nil {
			return
		}
		data, err := first.Encode()
		if err != nil {
			t.Fatal(err)
		}
		second, err := baseline.Read(engine.NewFile(baseline.Name, data))
		lost := func(e baseline.Entry) bool { return utf8.ValidString(text) && !slices.Contains(second, e) }
		if err != nil || len(second) != len(first) || slices.ContainsFunc(first, lost) {
			t.Errorf("%q became %q: %v", first, second, err)
		}
	})
}
