package engine

import "slices"

// A Result is the outcome of a run.
type Result struct {
	// Rules are those that ran.
	Rules []*Rule
	// Findings are sorted by path, place and code.
	Findings []Finding
	// Ignored counts the findings that ignores silenced, and Baselined those that [Result.Accept] dropped.
	Ignored, Baselined int
	// Ignores has those of the configuration, and then those in the files that the run reports on.
	// Their reasons are as written, so pass them through [Span.Redact] before they are printed.
	Ignores  []*IgnoreUse
	Coverage Coverage
	// Kinds splits the coverage by the kind of input, and is sorted by that.
	Kinds []KindCoverage
	// Unread and PassedOver say, sorted by path, what the run did not look at.
	Unread     []UnreadFile
	PassedOver []PassedOverDir
	// Err says which rules could not finish.
	Err error

	snapshot *Snapshot
	plan     *plan
}

// Judged reports whether the run would have reported a rule's findings in a file, had there been any.
// So it would for a file that is gone, but not for one that is there and that nothing read.
func (r *Result) Judged(rule, path string) bool {
	if f := r.snapshot.File(path); f != nil && !f.loaded.Load() {
		return false
	}
	ranThere := func(ran *Rule) bool { return ran.Name == rule && !r.plan.off(ran, path) }
	return r.Err == nil && slices.ContainsFunc(r.Rules, ranThere) &&
		r.snapshot.Covers(path) && !r.snapshot.Unreadable(path) && !r.snapshot.restsOnAbsent(path)
}

// Count returns the number of findings with a severity.
func (r *Result) Count(severity Severity) (n int) {
	for _, f := range r.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Fails reports whether anything is at or above a severity. To recognise no file is an unknown.
func (r *Result) Fails(on Severity) bool {
	return on == Unknown && r.Coverage.Files == 0 ||
		slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity >= on })
}

// Accept drops the findings whose fingerprints are known, as from a baseline. One that has become
// graver stays, and so do those of a mandatory rule.
func (r *Result) Accept(known map[string]Severity) {
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Severity <= known[f.Fingerprint] && !f.Rule.Mandatory })
	r.Baselined += before - len(r.Findings)
}
