package baseline_test

import (
	"reflect"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/engine"
)

func TestAFindingThatGrewGraverIsNew(t *testing.T) {
	rule, at := &engine.Rule{Name: "sample"}, engine.NewFile("Dockerfile", nil).Whole()
	result := &engine.Result{Findings: []engine.Finding{
		{Rule: rule, Span: at, Fingerprint: "same", Severity: engine.Warning},
		{Rule: rule, Span: at, Fingerprint: "graver", Severity: engine.Error},
	}}
	baseline.Apply(result, baseline.Baseline{{Fingerprint: "same", Severity: "warning"}, {Fingerprint: "graver", Severity: "warning"}})
	if len(result.Findings) != 1 || result.Findings[0].Fingerprint != "graver" || result.Baselined != 1 {
		t.Errorf("got %+v", result)
	}
}

// Whatever is read is written again whole.
func FuzzRead(f *testing.F) {
	f.Add(`{"version": 1, "findings": [{"path": "a\u001b##[", "rule": "r", "subject": "é", "severity": "error", "facts": ["a", ""], "fingerprint": "f"}]}`)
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
		lost := func(e baseline.Entry) bool {
			e.Subject = engine.Redact(e.Subject)
			return utf8.ValidString(text) && !slices.ContainsFunc(second, func(read baseline.Entry) bool { return reflect.DeepEqual(read, e) })
		}
		if err != nil || len(second) != len(first) || slices.ContainsFunc(first, lost) {
			t.Errorf("%q became %q: %v", first, second, err)
		}
	})
}
