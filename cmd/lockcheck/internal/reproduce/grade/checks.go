package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Result is the outcome of a check.
type Result string

// The results, worst first.
const (
	Failed       Result = "failed"
	Ambiguous    Result = "ambiguous"
	DidNotAssert Result = "did not assert"
	NotExecuted  Result = "not executed"
	Passed       Result = "passed"
)

func (r Result) worseThan(other Result) bool {
	order := []Result{Failed, Ambiguous, DidNotAssert, NotExecuted, Passed, ""}
	return slices.Index(order, r) < slices.Index(order, other)
}

func worse(a, b Result) Result {
	if b.worseThan(a) {
		return b
	}
	return a
}

// A Check is a test case, or a command or file that stands in for one.
type Check struct {
	Step     string
	Category vaibify.Section
	Name     string
	// Target is the file that a standard aims it at. Any other check has none.
	Target string
	Result Result
	// Detail says why, where the result alone does not.
	Detail string
}

// Compares reports whether the check can show agreement. One of structure can only fail a file.
func (c Check) Compares() bool { return c.Category == vaibify.Quantitative }

// String describes the check in a few words.
func (c Check) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s, %s", c.Name, c.Result, c.Detail), ", ")
}

// A group is one category of one step's tests. No evidence counts outside its group.
type group struct {
	step     string
	category vaibify.Section
	commands []vaibify.Command
	suites   []Suite
}

func stepChecks(step Step, ledger map[string]Run) []Check {
	var checks []Check
	for _, category := range []vaibify.Section{vaibify.Integrity, vaibify.Qualitative, vaibify.Quantitative, vaibify.Legacy} {
		g := group{
			step: step.Label, category: category,
			commands: slices.DeleteFunc(slices.Clone(step.Commands), func(c vaibify.Command) bool { return c.Section != category }),
			suites:   slices.DeleteFunc(slices.Clone(step.Suites), func(s Suite) bool { return s.Category != category }),
		}
		checks = append(checks, g.checks(ledger)...)
	}
	return checks
}

func (g group) check(name string, result Result, detail string) Check {
	return Check{Step: g.step, Category: g.category, Name: name, Result: result, Detail: detail}
}

// A caseKey names an expected test case: the index of its suite, and its name.
type caseKey struct {
	suite int
	name  string
}

func (g group) key(suite int, standard vaibify.Standard) caseKey {
	function := fmt.Sprintf("test_%s_check", g.category)
	if g.category == vaibify.Quantitative {
		function = "test_quantitative_benchmark"
	}
	return caseKey{suite, function + "[" + standard.Name + "]"}
}

// checks returns one check for each standard, and then those that no standard accounts for.
func (g group) checks(ledger map[string]Run) []Check {
	expected := map[caseKey]int{}
	for i, suite := range g.suites {
		for _, standard := range suite.Standards {
			expected[g.key(i, standard)]++
		}
	}
	var others []Check
	seen, unseen := map[caseKey]Result{}, NotExecuted
	for _, command := range g.commands {
		run, ran := ledger[command.ID]
		if ran && run.Report.State != ReportRead {
			unseen = DidNotAssert
		}
		for _, c := range run.Report.Cases {
			if !g.take(c, expected, seen) {
				others = append(others, g.check(strings.TrimPrefix(c.Class+"."+c.Name, "."), c.Result, ""))
			}
		}
		if result, detail := accountFor(run, ran, len(expected) > 0); result != "" {
			others = append(others, g.check(command.ID, result, detail))
		}
	}
	var checks []Check
	for i, suite := range g.suites {
		if suite.Unparsable {
			others = append(others, g.check(suite.StandardsPath, DidNotAssert, "the standards cannot be read"))
		}
		for _, standard := range suite.Standards {
			key := g.key(i, standard)
			check := g.check(key.name, cmp.Or(seen[key], unseen), "")
			if expected[key] > 1 {
				check.Result = worse(check.Result, Ambiguous)
			}
			check.Target = suite.Target(standard)
			checks = append(checks, check)
		}
	}
	return append(checks, others...)
}

// take notes a test case as an occurrence of the checks that expect it, and reports whether any does.
func (g group) take(c Case, expected map[caseKey]int, seen map[caseKey]Result) (taken bool) {
	var fitting []int
	for i, suite := range g.suites {
		module := strings.ReplaceAll(strings.TrimSuffix(suite.TestPath, ".py"), "/", ".")
		if c.Class != "" && strings.HasSuffix("."+module, "."+c.Class) {
			fitting = append(fitting, i)
		}
	}
	if len(fitting) > 1 {
		c.Result = worse(c.Result, Ambiguous)
	}
	for _, suite := range fitting {
		if key := (caseKey{suite, c.Name}); expected[key] > 0 {
			seen[key], taken = worse(seen[key], c.Result), true
		}
	}
	return taken
}

// accountFor returns what a test command shows beyond its test cases, or no result.
func accountFor(run Run, ran, expectsChecks bool) (Result, string) {
	status := fmt.Sprint("it exited with ", run.Status)
	switch state := run.Report.State; {
	case !ran:
		return NotExecuted, ""
	case state == ReportAbsent && !expectsChecks && run.Status == 0:
		return Passed, status
	case state == ReportAbsent && !expectsChecks:
		return Failed, status
	case state == ReportUnparsable && !expectsChecks:
		return DidNotAssert, "its report cannot be read: " + run.Report.Detail
	case run.Status != 0 && !slices.ContainsFunc(run.Report.Cases, func(c Case) bool { return c.Result == Failed }):
		return DidNotAssert, status + " and reported no failure"
	}
	return "", ""
}
