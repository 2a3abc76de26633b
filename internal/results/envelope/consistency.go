package envelope

import (
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// AttestationConsistent checks that the attestation agrees with itself and with the files that it names.
func (s Subject) AttestationConsistent() []engine.Finding {
	a := s.Attestation
	if a == nil || a.Schema > vaibify.AttestationSchema {
		return nil
	}
	var f findings
	if fault := s.contradiction(a); fault != nil {
		f.fail(fault.Span, "attestation", "the attestation %s", fault.Message).help("restore the file as it was written, or " + s.reattest())
		return f
	}
	// An older one was never meant to hold these, and is reported as historical.
	if a.Schema == vaibify.AttestationSchema && a.Historical.File == nil && (a.Files == nil || a.Report == nil || a.Reproduced.Value == "") {
		f.doubt(a.FilesAt, "attestation", "the attestation lacks its outcomes, its report or its reproduced manifest, so not all of it is checked").
			help(s.reattest())
	}
	return append(f, s.reproducedAgrees(a)...)
}

// ReproductionsConsistent checks other people's records against the files that they name.
func (s Subject) ReproductionsConsistent() []engine.Finding {
	var f findings
	for _, r := range s.Reproductions {
		if fault := s.outcomesFault(r); fault != nil {
			f.fail(fault.Span, "reproduction", "the record %s", fault.Message).help("restore the file as it was written, or remove it")
		} else if r.Reproduced.Value != vaibify.ReproducedPath { // the copy in the root is replaced by each attestation
			f = append(f, s.reproducedAgrees(r)...)
		}
	}
	return f
}

// contradiction returns the first statement of an attestation that cannot be true.
func (s Subject) contradiction(a *vaibify.Record) *engine.Problem {
	if fault := s.outcomesFault(a); fault != nil {
		return fault
	}
	if e := s.Environment; s.Names(a) && e != nil && s.intact(e.File.Path) && a.Image.Value != "" && a.Image.Value != e.Image.Value {
		return engine.Problemf(a.Image.Span, "names another image than the one that its manifest pins")
	}
	if a.Report != nil && (a.Policy.Value == "" || a.Policy.Value == vaibify.Policy) {
		return reportFault(a)
	}
	for _, file := range a.Files {
		if a.Schema < vaibify.AttestationSchema && a.Status.Value == "passed" && (file.Status == "diverged" || file.Status == "missing") {
			return engine.Problemf(a.Status.Span, "passed on equal bytes, and says that %s is %s", file.Path.Value, file.Status)
		}
	}
	return nil
}

// intact reports whether a file is what the manifest says.
func (s Subject) intact(name string) bool {
	return s.Pinned(name) != nil && s.observe(name).State == checksum.Matches
}

// outcomesFault holds a record's outcomes to their own hashes and, unless it is stale, to the manifest.
func (s Subject) outcomesFault(r *vaibify.Record) *engine.Problem {
	if r.Files != nil && s.Names(r) {
		entries := s.Manifest.Entries
		for i, file := range r.Files[:min(len(r.Files), len(entries))] {
			if file.Path.Value != entries[i].Name.Value {
				return engine.Problemf(file.Path.Span, "has %s where the manifest that it names has %s", file.Path.Value, entries[i].Name.Value)
			}
			if !strings.EqualFold(file.Expected, entries[i].Hash.Digest) {
				return engine.Problemf(file.Path.Span, "expects another hash of %s than the manifest that it names", file.Path.Value)
			}
		}
		if len(r.Files) != len(entries) {
			return engine.Problemf(r.FilesAt, "has %d outcomes, and the manifest that it names has %d entries", len(r.Files), len(entries))
		}
	}
	for _, file := range r.Files {
		if fault := hashesFault(file); fault != nil {
			return fault
		}
	}
	return nil
}

// hashesFault holds what is said of a file to the two hashes beside it.
func hashesFault(file vaibify.FileOutcome) *engine.Problem {
	status := "diverged"
	switch file.Observed {
	case "":
		status = "missing"
	case file.Expected:
		status = "matched"
	}
	switch {
	case file.Status != "" && file.Status != "carried" && file.Status != status:
		return engine.Problemf(file.Path.Span, "calls %s %s, and its hashes say %s", file.Path.Value, file.Status, status)
	case (file.Outcome == vaibify.OutputIdentical || file.Outcome == vaibify.InputUnchanged) && status != "matched",
		file.Outcome == vaibify.OutputCompared && status == "missing":
		return engine.Problemf(file.Path.Span, "grades %s as %q, and its hashes say %s", file.Path.Value, file.Outcome, status)
	}
	return nil
}

// reportFault derives the tally, verdict, exit code and status from the report's own outputs and checks.
func reportFault(a *vaibify.Record) *engine.Problem {
	report := a.Report
	graded := make(map[string]vaibify.FileOutcome, len(report.Outputs))
	for _, output := range report.Outputs {
		if fault := hashesFault(output); fault != nil {
			return fault
		}
		graded[output.Path.Value] = output
	}
	verdict := report.Counted.Verdict(report.InputsUnchanged)
	for _, file := range a.Files {
		switch output, ok := graded[file.Path.Value]; {
		case ok && (file.Observed != output.Observed || file.Outcome != "" && file.Outcome != output.Outcome):
			return engine.Problemf(file.Path.Span, "and its own report disagree about %s", file.Path.Value)
		case !ok && report.InputsUnchanged && (file.Status == "diverged" || file.Status == "missing"):
			return engine.Problemf(file.Path.Span, "calls %s %s, and its report neither grades it nor counts it as changed", file.Path.Value, file.Status)
		}
	}
	for _, stated := range []*vaibify.StatedTally{report.Tally, a.Tally} {
		if stated != nil && stated.Tally != report.Counted {
			return engine.Problemf(stated.Span, "has a tally that is not the count of its report's outputs and checks")
		}
	}
	switch {
	case report.Verdict.Value != string(verdict):
		return engine.Problemf(report.Verdict.Span, "reports the verdict %q, and the report's outputs come to %s", report.Verdict.Value, verdict)
	case report.ExitCode.Value != strconv.Itoa(verdict.ExitCode()):
		return engine.Problemf(report.ExitCode.Span, "reports another exit code than %d, which is that of %s", verdict.ExitCode(), verdict)
	case a.Verdict.Value != "" && a.Verdict.Value != string(verdict):
		return engine.Problemf(a.Verdict.Span, "has the verdict %q, and its own report says %s", a.Verdict.Value, verdict)
	case (a.Status.Value == "passed") != (verdict.ExitCode() == 0):
		return engine.Problemf(a.Status.Span, "has the status %q, and its own report says %s", a.Status.Value, verdict)
	}
	return nil
}

// reproducedAgrees holds the list of hashes that a record names to the record's own outcomes.
func (s Subject) reproducedAgrees(r *vaibify.Record) []engine.Finding {
	name := r.Reproduced.Value
	if name == "" {
		return nil
	}
	help := "restore " + name + " as the rerun wrote it"
	var f findings
	file := s.Snapshot.File(name)
	if file == nil {
		f.fail(r.Reproduced.Span, name, "the record names %s, and there is no such file", name).help(help)
		return f
	}
	lines, ok := vaibify.ReproducedParser.Get(s.Snapshot, file)
	if !ok || r.Files == nil {
		return nil
	}
	for i, outcome := range r.Files[:min(len(r.Files), len(lines))] {
		if lines[i].Value != vaibify.ReproducedLine(outcome.Observed, outcome.Path.Value) {
			f.fail(lines[i].Span, name, "this line is not what %s observed of %s", r.File.Path, outcome.Path.Value).help(help)
			f[0].Related = []engine.Note{{Span: outcome.Path.Span, Message: "the outcome"}}
			return f
		}
	}
	if len(lines) != len(r.Files) {
		f.fail(file.Whole(), name, "this list has %d files, and %s observed %d", len(lines), r.File.Path, len(r.Files)).help(help)
	}
	return f
}
