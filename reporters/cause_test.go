package reporters_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

func writeAs(t *testing.T, name string, r *reporters.Report) string {
	format, _ := reporters.Named(name)
	return write(t, format, r)
}

// sites returns findings in as many files, which share a cause. The last is the only error.
func sites(n int) []engine.Finding {
	findings := make([]engine.Finding, n)
	for i := range findings {
		name := fmt.Sprint("site", i)
		findings[i] = engine.Finding{
			Rule: rule, Severity: engine.Warning, Span: engine.NewFile(name, []byte("ab")).Span(0, 1), Subject: name, Fingerprint: name,
			Message: name + " is ${OLD}", Help: "lock again", Cause: "a.lock is out of date",
		}
	}
	findings[n-1].Severity = engine.Error
	return findings
}

func TestACauseIsShownOnce(t *testing.T) {
	r := report(sites(150)...)
	for name, want := range map[string]int{"text": 1, "github": 1, "gitlab": 1, "sarif": 1, "line": 0} {
		if out := writeAs(t, name, r); strings.Count(out, "a.lock is out of date (150 places); here, site149 is") != want {
			t.Errorf("%s: %s", name, out)
		}
	}
	r.Verbose = true
	for _, name := range []string{"text", "line", "json"} {
		if got := strings.Count(writeAs(t, name, r), " is ${OLD}"); got != 150 {
			t.Errorf("%s has %d sites", name, got)
		}
	}
}

func TestSARIFOfACause(t *testing.T) {
	type result struct {
		Message             struct{ Text string }
		RelatedLocations    []struct{}
		PartialFingerprints map[string]string
	}
	only := func(findings []engine.Finding) result {
		var log struct{ Runs []struct{ Results []result } }
		if err := json.Unmarshal([]byte(writeAs(t, "sarif", report(findings...))), &log); err != nil {
			t.Fatal(err)
		}
		return log.Runs[0].Results[0]
	}
	many, one := only(sites(150)), only(sites(150)[:1])
	if text := many.Message.Text; len(many.RelatedLocations) != 100 || !strings.HasSuffix(text, "(100), 49 more places.") || !strings.Contains(text, "${{OLD}}") {
		t.Errorf("%d related locations: %s", len(many.RelatedLocations), text)
	}
	const key = "lockcheckCause/v1"
	if got := one.PartialFingerprints; got[key] == "" || got[key] != many.PartialFingerprints[key] || got["lockcheck/v1"] != "site0" {
		t.Errorf("fingerprints %v and %v", got, many.PartialFingerprints)
	}
}

func TestGitHubsTenAnnotationsHaveEveryRuleAndACount(t *testing.T) {
	findings := sites(14)
	for i := range findings {
		findings[i].Cause = ""
	}
	findings[12].Rule = &engine.Rule{Code: "XMP002", Name: "rare"}
	lines := strings.Split(writeAs(t, "github", report(findings...)), "\n")
	if len(lines) != 15 || !strings.HasPrefix(lines[0], "::error") || !strings.Contains(lines[2], "XMP002") || !strings.Contains(lines[10], "and 3 more warnings") {
		t.Errorf("%s", strings.Join(lines, "\n"))
	}
}

func TestCrowdedTextShowsEachHelpOnceAndTheNextStep(t *testing.T) {
	findings := sites(12)
	for i := range findings {
		f := &findings[i]
		f.Cause, f.Severity, f.Help, f.Pinnable = "", engine.Warning, fmt.Sprint("step ", i/3), i < 5
	}
	out := writeAs(t, "text", report(findings...))
	for i := range 4 {
		if strings.Count(out, fmt.Sprint("help: step ", i)) != 1 {
			t.Errorf("step %d: %s", i, out)
		}
	}
	if !strings.HasSuffix(out, "next: `lockcheck pin` repairs 5 findings, and `lockcheck baseline` accepts the other 7\n") {
		t.Error(out)
	}
}

func TestTextFitsAndCountsWhatItHides(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	hidden := regexp.MustCompile(`(\d+) (?:more|errors?|warnings?) of `)
	for range 200 {
		findings, r := sites(1+random.IntN(1<<random.IntN(10))), report()
		for i := range 1 + random.IntN(40) {
			r.Rules = append(r.Rules, &engine.Rule{Code: fmt.Sprintf("R%02d", i), Name: "any"})
		}
		for i := range findings {
			f := &findings[i]
			f.Cause, f.Rule, f.Help = "", r.Rules[random.IntN(len(r.Rules))], fmt.Sprint("step ", random.IntN(9))
			f.Severity = engine.Warning + engine.Severity(random.IntN(2))
			for range random.IntN(30) {
				f.Related = append(f.Related, engine.Note{Span: f.Span, Message: "a note"})
			}
		}
		r.Findings = findings
		out := writeAs(t, "text", r)
		accounted := strings.Count(out, " is ${OLD}")
		for _, match := range hidden.FindAllStringSubmatch(out, -1) {
			n, _ := strconv.Atoi(match[1])
			accounted += n
		}
		if strings.Count(out, "\n") > 80 || accounted != len(findings) {
			t.Fatalf("%d of %d findings in:\n%s", accounted, len(findings), out)
		}
		for _, f := range findings {
			if !strings.Contains(out, f.Rule.Code) {
				t.Fatalf("%s is missing from:\n%s", f.Rule.Code, out)
			}
		}
	}
}
