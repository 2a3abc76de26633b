// Package overview lays out the pages for people who read reports: that of one repository, and that of many.
package overview

import (
	"cmp"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

// A Repository is a report and the name of what it is about.
type Repository struct {
	Name string
	*saved.Report
	// Err says why its report could not be read. The report is then empty.
	Err error
}

// A standing is how a repository came out of its run. The worst is first.
type standing int

const (
	noReport standing = iota
	unfinished
	failed
	unchecked
	remarked
	passed
)

var standings = [...]page.Badge{
	noReport:   {Tone: page.Bad, Text: "No report"},
	unfinished: {Tone: page.Bad, Text: "Did not finish"},
	failed:     {Tone: page.Bad, Text: "Failed"},
	unchecked:  {Tone: page.Unsure, Text: "Nothing checked"},
	remarked:   {Tone: page.Caution, Text: "Passed with remarks"},
	passed:     {Tone: page.Good, Text: "Passed"},
}

// run returns the terms of the run, which are the default ones if the report does not say.
func (r Repository) run() *saved.Run { return cmp.Or(r.Run, &saved.Run{FailOn: engine.Error.String()}) }

// checkedAny reports whether the counts mean anything. If not, a row of zeros would look like a pass.
func (r Repository) checkedAny() bool { return r.Summary.Files > 0 || len(r.Findings) > 0 }

// failing counts the findings that fail the run.
func (r Repository) failing() int {
	s := r.Summary
	failOn, _ := engine.ParseSeverity(r.run().FailOn)
	return [...]int{engine.Error: s.Errors, engine.Warning: s.Errors + s.Warnings, engine.Unknown: len(r.Findings)}[failOn]
}

func (r Repository) standing() standing {
	switch {
	case r.Err != nil:
		return noReport
	case len(r.run().Unfinished) > 0:
		return unfinished
	case r.failing() > 0:
		return failed
	case r.Summary.Files == 0:
		return unchecked
	case len(r.Findings) > 0 || len(r.remarks()) > 0:
		return remarked
	}
	return passed
}

// verdict says how the repository stands, and why.
func (r Repository) verdict() page.Verdict {
	standing := r.standing()
	var reasons []string
	switch standing {
	case noReport:
		return page.Verdict{Badge: standings[noReport], Lines: lines([]string{"Its report cannot be used: " + r.Err.Error()})}
	case unfinished:
		reasons = append([]string{"The run stopped short, so findings may be missing."}, r.run().Unfinished...)
	case failed:
		reasons = []string{fmt.Sprintf("The run fails on %s of the level `%s` or graver.", words.Count(r.failing(), "finding"), r.run().FailOn)}
	case unchecked:
		reasons = []string{"No file was recognised, so nothing was checked."}
	case remarked:
		reasons = []string{fmt.Sprintf("No finding is of the level `%s` or graver.", r.run().FailOn)}
	case passed:
		reasons = []string{"No finding in " + words.Count(r.Summary.Files, "file") + "."}
	}
	if n := r.Summary.Ignored; n > 0 {
		reasons = append(reasons, "Ignores silence "+words.Count(n, "finding")+".")
	}
	return page.Verdict{Badge: standings[standing], Lines: lines(append(reasons, r.remarks()...))}
}

// remarks says what keeps a run with no finding from vouching for the whole repository.
func (r Repository) remarks() (remarks []string) {
	if n := r.Summary.Baselined; n > 0 {
		remarks = append(remarks, "The baseline or `--new-from-rev` leaves out "+words.Count(n, "finding")+".")
	}
	if paths := r.run().Paths; len(paths) > 0 {
		remarks = append(remarks, "The run covers only "+listed(paths)+".")
	}
	if off := r.run().RulesOff; len(off) > 0 {
		remarks = append(remarks, "It ran without "+words.Count(len(off), "standard rule")+": "+listed(off)+".")
	}
	if excluded := r.run().Excluded; len(excluded) > 0 {
		remarks = append(remarks, "The configuration excludes "+listed(excluded)+".")
	}
	var eased []string
	for _, o := range r.run().Overrides {
		eased = append(eased, o.Paths...)
	}
	if len(eased) > 0 {
		remarks = append(remarks, "The configuration turns off rules in "+listed(eased)+".")
	}
	if r.Run == nil {
		remarks = append(remarks, "The report is from an earlier lockcheck. It does not say whether the run finished, "+
			"what it left unread or what its ignores are, and each input that is not pinned is counted as unknown.")
	}
	return remarks
}

// listed writes names as code.
func listed(names []string) string {
	code := make([]string, len(names))
	for i, name := range names {
		code[i] = "`" + name + "`"
	}
	return words.Few(code, 12)
}

func lines(texts []string) (lines []page.Line) {
	for _, text := range texts {
		lines = append(lines, page.Line{page.Text(text)})
	}
	return lines
}
