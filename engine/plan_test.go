package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

func verdicts(result *engine.Result) string {
	var found []string
	for _, f := range result.Findings {
		found = append(found, fmt.Sprint(f.Span.File.Dir(), ":", f.Rule.Name, ":", f.Severity))
	}
	return strings.Join(found, " ")
}

func TestChangesByPath(t *testing.T) {
	// general leaves its findings to special, wherever that is on.
	special := newRule("special", "x", reportBad)
	general := newRule("general", "y", func(p *engine.Pass) {
		if !p.Running("special") {
			reportBad(p)
		}
	})
	list := strings.Fields
	off, on := engine.Change{Disable: list("special")}, engine.Change{Enable: list("special")}
	offInA, onInA := engine.Change{Disable: list("x"), Paths: list("a")}, engine.Change{Enable: list("special"), Paths: list("a/**")}
	for _, c := range []struct {
		changes    []engine.Change
		only, want string
	}{
		{changes: []engine.Change{offInA}, want: "a:general:error b:special:error"},
		{changes: []engine.Change{off, onInA}, want: "a:special:error b:general:error"},
		{changes: []engine.Change{offInA, on}, want: "a:special:error b:special:error"},
		{changes: []engine.Change{onInA, off}, want: "a:general:error b:general:error"},
		{changes: []engine.Change{off, onInA, offInA}, want: "a:general:error b:general:error"},
		{changes: []engine.Change{offInA}, only: "special", want: "b:special:error"},
		{changes: []engine.Change{off, onInA}, only: "special", want: "a:special:error"},
		{changes: []engine.Change{off, onInA}, only: "x", want: "a:special:error"},
		{changes: []engine.Change{offInA, off}, only: "special", want: "a:special:error b:special:error"},
		{changes: []engine.Change{offInA}, only: "general", want: "a:general:error b:general:error"},
	} {
		job := newJob(t, ruletest.Files{"a/f": "bad", "b/f": "bad"}, special, general)
		job.Selection = engine.Selection{Changes: c.changes, Only: list(c.only)}
		result := run(t, job)
		if got := verdicts(result); got != c.want {
			t.Errorf("%+v: got %q, want %q", job.Selection, got, c.want)
		}
		for _, dir := range list("a b") {
			if got, want := result.Judged("special", dir+"/f"), strings.Contains(c.want, dir+":special"); got != want {
				t.Errorf("%+v: judged in %s is %v", job.Selection, dir, got)
			}
		}
	}
}

func TestSeverityByPath(t *testing.T) {
	rule := newRule("r", "x", reportBad)
	job := newJob(t, ruletest.Files{"a/f": "bad", "a/b/f": "bad", "c/f": "bad"}, rule)
	job.Severity = map[*engine.Rule]engine.Severity{rule: engine.Warning}
	job.SeverityByPath = []engine.PathSeverity{
		{Paths: []string{"a"}, Severity: map[*engine.Rule]engine.Severity{rule: engine.Error}},
		{Paths: []string{"a/b"}, Severity: map[*engine.Rule]engine.Severity{rule: engine.Warning}},
	}
	if got, want := verdicts(run(t, job)), "a/b:r:warning a:r:error c:r:warning"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIgnoresExpire(t *testing.T) {
	const expired = "bad (its ignore expired after 2031-05-04)"
	// It is still the fifth of May in UTC.
	now := time.Date(2031, 5, 6, 8, 59, 0, 0, time.FixedZone("", 9*60*60))
	for words, want := range map[string]string{
		"until: 2031-05-05 a reason":   "",
		"until: 2031-05-04 a reason":   expired,
		"a reason, until:2031-05-04":   expired,
		"a reason (Until: 2031-05-04)": expired,
		"until=2031-05-04 a reason":    expired,
		"until: 2031-02-30 a reason":   "bad",
		"until: 5/5/2099 a reason":     "bad",
		"until : 2031-05-04 a reason":  expired,
		"until = 2031-05-04 a reason":  expired,
		"until: 2031-05-05 as in 2030": "",
		"until: 05.05.2099 a reason":   "bad",
		"until: 20990505 a reason":     "bad",
		"until: 2099-05 a reason":      "bad",
		"until: 5/5/99 a reason":       "bad",
		"until: May 5, 2099 a reason":  "bad",
		"until: CVE-2030-1 is fixed":   "",
		"until=soon a reason":          "bad",
		"until: 2031-05-05":            "bad",
		"until: upstream signs it":     "",
		"until: 1.2.3 is out":          "",
		"until 2001-01-01 it was fine": "",
	} {
		job := newJob(t, ruletest.Files{"f": "bad # lockcheck:ignore r " + words}, newRule("r", "x", reportBad))
		job.Now = now
		result, got := run(t, job), ""
		for _, f := range result.Findings {
			got += f.Message
		}
		if got != want || len(result.Ignores) != 1 || result.Ignores[0].Silenced != result.Ignored {
			t.Errorf("%s: got %q and the ignores %+v, want %q", words, got, result.Ignores, want)
		}
	}
}
