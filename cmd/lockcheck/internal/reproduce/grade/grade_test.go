package grade

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A trial is a rerun of one step that makes one output, and of a second step that only tests.
// Untouched, everything ran and nothing changed.
type trial struct {
	Plan
	Evidence
	output string
}

func newTrial(output string) *trial {
	output = "Sum/" + output
	section := vaibify.Plot
	if vaibify.KindOf(output) == vaibify.DataFile {
		section = vaibify.Data
	}
	return &trial{
		output: output,
		Plan: Plan{
			Files: []Pinned{
				{Path: output, SHA256: "o", Role: Output}, {Path: "raw.csv", SHA256: "i", Role: Input}, {Path: "notes.md", SHA256: "c", Role: Carried},
			},
			Steps: []Step{{
				Label: "A01", Outputs: []vaibify.Output{{Path: vaibify.Path{Path: output}, Section: section}},
				Commands: []vaibify.Command{{ID: "A01.data.1", Section: vaibify.Data}, {ID: "A01.plot.1", Section: vaibify.Plot}},
			}, {Label: "A02"}},
		},
		Evidence: Evidence{
			Ledger: map[string]Run{"A01.data.1": {}, "A01.plot.1": {}},
			Hashes: map[string]string{output: "o", "raw.csv": "i", "notes.md": "c"}, Images: map[string]ImageCheck{},
		},
	}
}

type change func(*trial)

func changed(t *trial) { t.Hashes[t.output] = "other" }

func hash(name, digest string) change { return func(t *trial) { t.Hashes[name] = digest } }
func exited(id string, status int) change {
	return func(t *trial) { t.Ledger[id] = Run{Status: status} }
}
func neverRan(id string) change     { return func(t *trial) { delete(t.Ledger, id) } }
func compared(c ImageCheck) change  { return func(t *trial) { t.Images[t.output] = c } }
func reported(cases ...Case) Report { return Report{State: ReportRead, Cases: cases} }

// expects gives the first step a standard called x, aimed at a file of its directory.
func expects(category vaibify.Section, testPath string, files ...string) change {
	return func(t *trial) {
		suite := Suite{StandardSet: vaibify.StandardSet{Category: category, TestPath: testPath}}
		for _, file := range files {
			suite.Standards = append(suite.Standards, vaibify.Standard{Name: "x", File: model.Text{Value: file}})
		}
		t.Steps[0].Suites = append(t.Steps[0].Suites, suite)
	}
}

func tested(step int, category vaibify.Section, status int, report Report) change {
	return func(t *trial) {
		id := t.Steps[step].Label + "." + string(category) + ".1"
		t.Steps[step].Commands = append(t.Steps[step].Commands, vaibify.Command{ID: id, Section: category})
		t.Ledger[id] = Run{Status: status, Report: report}
	}
}

const (
	testPath  = "Sum/tests/test_quantitative.py"
	class     = "tests.test_quantitative"
	benchmark = "test_quantitative_benchmark[x]"
)

// benchmarked aims a quantitative standard at the output, and has its test give some results.
func benchmarked(results ...Result) change {
	return func(t *trial) {
		var cases []Case
		for _, result := range results {
			cases = append(cases, Case{class, benchmark, result})
		}
		expects(vaibify.Quantitative, testPath, t.output[len("Sum/"):])(t)
		tested(0, vaibify.Quantitative, 0, reported(cases...))(t)
	}
}

func structural(result Result) change {
	return func(t *trial) {
		expects(vaibify.Integrity, "Sum/tests/test_integrity.py", "a.csv")(t)
		tested(0, vaibify.Integrity, 0, reported(Case{"test_integrity", "test_integrity_check[x]", result}))(t)
	}
}

func assess(output string, changes ...change) Assessment {
	t := newTrial(output)
	for _, apply := range changes {
		apply(t)
	}
	return Assess(t.Plan, t.Evidence)
}

func TestOutputTable(t *testing.T) {
	const failed, lacking, identical, agreed = vaibify.OutputFailed, vaibify.OutputInsufficient, vaibify.OutputIdentical, vaibify.OutputCompared
	for _, c := range []struct {
		name, output string
		changes      []change
		want         vaibify.Outcome
	}{
		{"1 its section failed", "a.csv", []change{exited("A01.data.1", 1), benchmarked(Passed)}, failed},
		{"1 its section did not run", "a.png", []change{neverRan("A01.plot.1")}, failed},
		{"1 plots depend on data", "a.png", []change{exited("A01.data.1", 1)}, failed},
		{"1 data does not depend on plots", "a.csv", []change{exited("A01.plot.1", 1)}, identical},
		{"1 a later maker does not erase it", "a.csv", []change{exited("A01.data.1", 1), func(t *trial) { t.Steps[1].Outputs = t.Steps[0].Outputs }}, failed},
		{"2 absent", "a.csv", []change{hash("Sum/a.csv", ""), benchmarked(Passed)}, failed},
		{"3 a check failed", "a.csv", []change{benchmarked(Failed)}, failed},
		{"3 a structural check failed", "a.csv", []change{benchmarked(DidNotAssert), structural(Failed)}, failed},
		{"4 a check did not assert", "a.csv", []change{benchmarked(DidNotAssert)}, lacking},
		{"4 a check was not executed", "a.csv", []change{benchmarked()}, lacking},
		{"5 same bytes", "a.csv", nil, identical},
		{"5 same vector", "a.pdf", nil, identical},
		{"6 vector, whatever is compared", "a.SVG", []change{changed, benchmarked(Passed), compared(ImageCheck{Ran: true})}, lacking},
		{"7 raster within the limit", "a.png", []change{changed, compared(ImageCheck{Ran: true, Changed: 9})}, agreed},
		{"7 raster past the limit", "a.png", []change{changed, compared(ImageCheck{Ran: true, Over: 1}), benchmarked(Passed)}, lacking},
		{"7 raster that cannot be compared", "a.png", []change{changed, compared(ImageCheck{})}, lacking},
		{"7 raster that was not compared", "a.png", []change{changed}, lacking},
		{"8 data with a quantitative check", "a.csv", []change{changed, benchmarked(Passed)}, agreed},
		{"8 data with only a structural check", "a.csv", []change{changed, structural(Passed)}, lacking},
		{"8 data with no check", "a.csv", []change{changed}, lacking},
	} {
		if got := assess(c.output, c.changes...).Files[0]; got.Outcome != c.want {
			t.Errorf("row %s: %s (%s), want %s", c.name, got.Outcome, got.Reason, c.want)
		}
	}
}

func TestVerdictTable(t *testing.T) {
	absent := Report{State: ReportAbsent}
	failing, lacking := tested(1, vaibify.Legacy, 1, absent), tested(1, vaibify.Integrity, 5, reported())
	noOutput := func(t *trial) { t.Files[0].Role = Carried }
	for _, c := range []struct {
		name    string
		changes []change
		want    vaibify.Verdict
		code    int
	}{
		{"nothing to grade", []change{noOutput}, vaibify.CouldNotRun, 4},
		{"an input changed, with nothing to grade", []change{noOutput, hash("raw.csv", "x")}, vaibify.InputsChanged, 3},
		{"an input changed", []change{hash("raw.csv", "x"), failing}, vaibify.InputsChanged, 3},
		{"an input is missing", []change{hash("raw.csv", "")}, vaibify.InputsChanged, 3},
		{"the manifest changed", []change{func(t *trial) { t.ManifestMoved = true }}, vaibify.InputsChanged, 3},
		{"an output failed", []change{benchmarked(Failed), lacking}, vaibify.NotReproduced, 1},
		{"a step's check failed", []change{changed, failing}, vaibify.NotReproduced, 1},
		{"an output lacks evidence", []change{changed}, vaibify.InsufficientEvidence, 5},
		{"a step's check lacks evidence", []change{changed, benchmarked(Passed), lacking}, vaibify.InsufficientEvidence, 5},
		{"an output passed by comparison", []change{changed, benchmarked(Passed)}, vaibify.ComparisonsPassed, 0},
		{"otherwise", []change{benchmarked(Passed)}, vaibify.ByteIdentical, 0},
		{"a carried file is not graded", []change{hash("notes.md", "x")}, vaibify.ByteIdentical, 0},
	} {
		got := assess("a.csv", c.changes...)
		if got.Verdict != c.want || got.Verdict.ExitCode() != c.code || got.Files[2].Outcome != vaibify.OutputCarried {
			t.Errorf("%s: %+v, want %s", c.name, got, c.want)
		}
		if f := got.Files[0]; c.want == vaibify.InputsChanged && f.Role == Output && f.Outcome != vaibify.OutputNotGraded {
			t.Errorf("%s: the output is %s", c.name, f.Outcome)
		}
	}
}

func TestChecks(t *testing.T) {
	const q = vaibify.Quantitative
	standard, passing := expects(q, testPath, "a.csv"), Case{class, benchmark, Passed}
	named := func(class string) change { return tested(0, q, 0, reported(Case{class, benchmark, Passed})) }
	absent, unparsable := Report{State: ReportAbsent}, Report{State: ReportUnparsable}
	type results = []Result
	for _, c := range []struct {
		name         string
		changes      []change
		aimed, other results
	}{
		{"the whole dotted path", []change{standard, named("Sum.tests.test_quantitative")}, results{Passed}, nil},
		{"a tail after a dot", []change{standard, named("test_quantitative")}, results{Passed}, nil},
		{"a tail within a word", []change{standard, named("quantitative")}, results{NotExecuted}, results{Passed}},
		{"no class", []change{standard, named("")}, results{NotExecuted}, results{Passed}},
		{"another name", []change{standard, tested(0, q, 1, reported(Case{class, "test_more", Failed}))}, results{NotExecuted}, results{Failed}},
		{"another step's report", []change{standard, tested(1, q, 0, reported(passing))}, results{NotExecuted}, results{Passed}},
		{"another category's report", []change{standard, tested(0, vaibify.Legacy, 0, reported(passing))}, results{NotExecuted}, results{Passed}},
		{"the worst occurrence", []change{benchmarked(Passed, Failed, DidNotAssert, Passed)}, results{Failed}, nil},
		{"a repeated name", []change{expects(q, testPath, "a.csv", "a.csv"), named(class)}, results{Ambiguous, Ambiguous}, nil},
		{
			"a class that fits two files", []change{standard, expects(q, "Other/tests/test_quantitative.py", "b.csv"), named(class)},
			results{Ambiguous}, results{Ambiguous},
		},
		{"no report", []change{standard, tested(0, q, 0, absent)}, results{DidNotAssert}, nil},
		{"an unparsable report", []change{standard, tested(0, q, 0, unparsable)}, results{DidNotAssert}, nil},
		{"never ran", []change{standard, named(class), neverRan("A01.quantitative.1")}, results{NotExecuted}, results{NotExecuted}},
		{"aimed at no output", []change{expects(q, testPath, "../raw.csv"), named(class)}, nil, results{Passed}},
		{"a failure that is not reported", []change{standard, tested(0, q, 2, reported(passing))}, results{Passed}, results{DidNotAssert}},
		{"unparsable standards", []change{func(t *trial) {
			t.Steps[0].Suites = []Suite{{StandardSet: vaibify.StandardSet{Category: q}, Unparsable: true}}
		}}, nil, results{DidNotAssert}},
		{"a plain command that passes", []change{tested(0, vaibify.Legacy, 0, absent)}, nil, results{Passed}},
		{"a plain command that fails", []change{tested(0, vaibify.Legacy, 1, absent)}, nil, results{Failed}},
		{"a plain command with a damaged report", []change{tested(0, vaibify.Legacy, 0, unparsable)}, nil, results{DidNotAssert}},
	} {
		got := assess("a.csv", c.changes...)
		aimed, other := resultsOf(got.Files[0].Checks), resultsOf(got.StepChecks)
		if !reflect.DeepEqual(aimed, c.aimed) || !reflect.DeepEqual(other, c.other) {
			t.Errorf("%s: %q and %q, want %q and %q", c.name, aimed, other, c.aimed, c.other)
		}
	}
}

func resultsOf(checks []Check) (results []Result) {
	for _, check := range checks {
		results = append(results, check.Result)
	}
	return results
}

func TestNoPassErasesAFailure(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		results := rapid.SliceOf(rapid.SampledFrom([]Result{Passed, DidNotAssert})).Draw(t, "others")
		results = rapid.Permutation(append(results, Failed)).Draw(t, "order")
		output := rapid.SampledFrom([]string{"a.csv", "a.png", "a.pdf"}).Draw(t, "output")
		if got := assess(output, benchmarked(results...)); got.Verdict != vaibify.NotReproduced {
			t.Fatalf("the verdict is %s", got.Verdict)
		}
	})
}
