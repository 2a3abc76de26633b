package engine_test

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

// words is a format in which each line that starts with "bad" is at fault, and "broken" is unreadable.
var words = &engine.Parser[[]engine.Span]{Parse: func(r *engine.Reading) ([]engine.Span, error) {
	if r.Text == "broken" {
		return nil, r.Errorf(0, 6, "it is broken")
	}
	r.Comments("#")
	var bad []engine.Span
	offset := 0
	for line := range strings.Lines(r.Text) {
		if strings.HasPrefix(line, "bad") {
			bad = append(bad, r.File.Span(offset, offset+len(strings.Fields(line)[0])))
		}
		offset += len(line)
	}
	return bad, nil
}}

func newRule(name, category string, run func(*engine.Pass)) *engine.Rule {
	return &engine.Rule{
		Code: strings.ToUpper(name) + "1", Name: name, Category: category, Severity: engine.Error,
		Summary: "A summary.", Doc: "A page.", Run: run,
	}
}

func reportBad(p *engine.Pass) {
	for _, file := range p.Snapshot.Find(func(string) bool { return true }) {
		spans, _ := words.Get(p.Snapshot, file)
		for _, span := range spans {
			p.Report(engine.Finding{Span: span, Subject: span.Text(), Message: span.Text()})
		}
	}
}

func newJob(t *testing.T, files ruletest.Files, rules ...*engine.Rule) engine.Job {
	t.Helper()
	registry, err := engine.NewRegistry(rules...)
	if err != nil {
		t.Fatal(err)
	}
	return engine.Job{Registry: registry, Snapshot: files.Snapshot()}
}

func run(t *testing.T, job engine.Job) *engine.Result {
	t.Helper()
	result, err := engine.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func subjects(result *engine.Result) string {
	var found []string
	for _, f := range result.Findings {
		found = append(found, f.Subject)
	}
	return strings.Join(found, " ")
}

func TestCrashLosesNoOtherFindings(t *testing.T) {
	crashes := newRule("crashes", "x", func(*engine.Pass) { panic("out of range") })
	givesUp := newRule("gives-up", "x", func(p *engine.Pass) { p.Fail(errors.New("no answer")) })
	result := run(t, newJob(t, ruletest.Files{"a": "bad1"}, crashes, givesUp, newRule("finds", "x", reportBad)))
	if subjects(result) != "bad1" {
		t.Errorf("found %q, want bad1", subjects(result))
	}
	for _, want := range []string{"rule crashes: crashed", "out of range", "rule gives-up: no answer"} {
		if result.Err == nil || !strings.Contains(result.Err.Error(), want) {
			t.Errorf("the error %v lacks %q", result.Err, want)
		}
	}
}

func TestWorkIsDoneOnceAndOnDemand(t *testing.T) {
	var parses, loads atomic.Int32
	parser := &engine.Parser[int]{Parse: func(*engine.Reading) (int, error) { return int(parses.Add(1)), nil }}
	loader := &engine.Loader[int]{Load: func(s *engine.Snapshot) int {
		parser.Get(s, s.File("a"))
		parser.Get(s, s.File("b"))
		return int(loads.Add(1))
	}}
	var rules []*engine.Rule
	for name := range strings.FieldsSeq("a b c d e f g h") {
		rules = append(rules, newRule(name, "x", func(p *engine.Pass) { loader.Get(p.Snapshot) }))
	}
	job := newJob(t, ruletest.Files{"a": "", "b": "", "unasked": ""}, rules...)
	run(t, job)
	if parses.Load() != 2 || loads.Load() != 1 {
		t.Errorf("%d parses and %d loads, want 2 and 1", parses.Load(), loads.Load())
	}

	job.Snapshot = job.Snapshot.With(engine.Overlay{"b": []byte("edited")})
	if result := run(t, job); parses.Load() != 3 || loads.Load() != 2 || result.Coverage.Files != 2 {
		t.Errorf("after one edit: %d parses, %d loads and %d files, want 3, 2 and 2", parses.Load(), loads.Load(), result.Coverage.Files)
	}
}

func TestFingerprintsSurviveMovedLines(t *testing.T) {
	fingerprints := func(text string) (all []string) {
		for _, f := range run(t, newJob(t, ruletest.Files{"a": text}, newRule("finds", "x", reportBad))).Findings {
			all = append(all, f.Fingerprint)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	before, after := fingerprints("bad1\nbad1\nbad2\n"), fingerprints("\n\nbad2\nfine\nbad1\nbad1")
	if len(before) != 3 || !slices.Equal(before, after) {
		t.Errorf("fingerprints %v became %v; want three that stay", before, after)
	}
}

func TestInlineIgnores(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"above":          {"# lockcheck:ignore finds why\nbad1\nbad2", "bad2"},
		"beside":         {"bad1 # lockcheck:ignore FINDS1 why\nbad2", "bad2"},
		"category":       {"#lockcheck:ignore x why\r\nbad1\r\nbad2", "bad2"},
		"stacked":        {"# lockcheck:ignore finds why\n# lockcheck:ignore other why\nbad1\nbad2", "bad2"},
		"blank between":  {"# lockcheck:ignore finds why\n\nbad1", "bad1"},
		"no reason":      {"# lockcheck:ignore finds\nbad1", "bad1"},
		"another rule":   {"# lockcheck:ignore other why\nbad1", "bad1"},
		"not in comment": {"bad1 \"# lockcheck:ignore finds why\"", "bad1"},
	} {
		job := newJob(t, ruletest.Files{"a": c.text}, newRule("finds", "x", reportBad), newRule("other", "y", func(*engine.Pass) {}))
		if got := subjects(run(t, job)); got != c.want {
			t.Errorf("%s: found %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyTrustedIgnoresCount(t *testing.T) {
	const ignore = "# lockcheck:ignore finds why\n"
	job := newJob(t, ruletest.Files{"a": "new line\n" + ignore + "bad1\n" + ignore + "bad2\n" + ignore + "bad1\n"}, newRule("finds", "x", reportBad))
	job.Trusted = ruletest.Files{"a": ignore + "bad1"}.Snapshot()
	if got := subjects(run(t, job)); got != "bad2 bad1" {
		t.Errorf("found %q; neither a new ignore nor a second copy of an old one may count", got)
	}
}

func TestSeverityNeverChangesAnUnknown(t *testing.T) {
	rule := newRule("mixed", "x", func(p *engine.Pass) {
		at := p.Snapshot.File("a").Whole()
		p.Report(engine.Finding{Span: at, Subject: "1"})
		p.Report(engine.Finding{Span: at, Subject: "2", Severity: engine.Unknown})
	})
	job := newJob(t, ruletest.Files{"a": ""}, rule)
	job.Severity = map[*engine.Rule]engine.Severity{rule: engine.Warning}
	if result := run(t, job); result.Count(engine.Warning) != 1 || result.Count(engine.Unknown) != 1 {
		t.Errorf("got %s", ruletest.Format(result.Findings))
	}
}

func TestFixing(t *testing.T) {
	replacing := func(text string) *engine.Rule {
		return newRule("fixes", "x", func(p *engine.Pass) {
			spans, _ := words.Get(p.Snapshot, p.Snapshot.File("a"))
			for _, span := range spans {
				p.Report(engine.Finding{Span: span, Fix: &engine.Fix{Edits: []engine.Edit{{Span: span, NewText: text}}}})
			}
		})
	}
	repair, err := engine.RunFixing(t.Context(), newJob(t, ruletest.Files{"a": "\xff\xfeb\x00a\x00d\x00\r\x00\n\x00"}, replacing("ok")))
	if err != nil || len(repair.After.Findings) != 0 || string(repair.Rewrites[0].Data) != "\xff\xfeo\x00k\x00\r\x00\n\x00" {
		t.Errorf("a fix must keep the encoding and line ends: %+v, %v", repair, err)
	}
	if _, err := engine.RunFixing(t.Context(), newJob(t, ruletest.Files{"a": "bad"}, replacing("badder"))); err == nil {
		t.Error("a fix that never settles was accepted")
	}
	if _, err := engine.RunFixing(t.Context(), newJob(t, ruletest.Files{"a": "bad"}, replacing("broken"))); err == nil {
		t.Error("a fix that breaks its file was accepted")
	}
}

func TestFixingRefusesOnlyNewProblems(t *testing.T) {
	rule := newRule("fixes", "x", func(p *engine.Pass) {
		file := p.Snapshot.File("a")
		for i, letter := range file.Text() {
			at := file.Span(i, i+1)
			switch letter {
			case '?':
				p.Snapshot.Reject(engine.Problemf(at, "cannot be read"))
			case 'x':
				p.Report(engine.Finding{Span: at, Fix: &engine.Fix{Edits: []engine.Edit{{Span: at, NewText: "longer"}}}})
			case 'y':
				p.Report(engine.Finding{Span: at, Fix: &engine.Fix{Edits: []engine.Edit{{Span: at, NewText: "?"}}}})
			}
		}
	})
	repair, err := engine.RunFixing(t.Context(), newJob(t, ruletest.Files{"a": "x\n?"}, rule))
	if err != nil || string(repair.Rewrites[0].Data) != "longer\n?" {
		t.Errorf("a problem that the fix only moves must not stop it: %+v, %v", repair, err)
	}
	if _, err := engine.RunFixing(t.Context(), newJob(t, ruletest.Files{"a": "y\n?"}, rule)); err == nil {
		t.Error("a second problem hid behind the first")
	}
}
