package general

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed well-formed.md
var wellFormedDoc string

var wellFormed = &engine.Rule{
	Code: "GEN001", Name: "well-formed", Category: category, Severity: engine.Error,
	Aliases:   []string{"lock-single-version"},
	Summary:   "Every recognised file can be read.",
	Doc:       wellFormedDoc,
	Mandatory: true,
	Run:       func(p *engine.Pass) { inputs.LoadAll(p.Snapshot) },
	Review:    reportProblems,
}

func reportProblems(p *engine.Pass, _ engine.Account) {
	for _, problem := range slices.Concat(inputs.Problems(p.Snapshot), partlyRead(p.Snapshot)) {
		if p.Running(problem.Rule) {
			continue
		}
		severity := engine.Error
		switch problem.Kind {
		case engine.Malformed:
		case engine.Unsupported:
			if !inputs.UnderPolicy(p.Snapshot) {
				severity = engine.Warning
			}
		case engine.Doubtful:
			severity = engine.Unknown
		}
		p.Report(engine.Finding{
			Span: problem.Span, Severity: severity, Subject: problem.Span.File.Path,
			Message: problem.Message,
			Help:    cmp.Or(problem.Help, "repair the file, or add its path to `exclude` in .lockcheck.yaml"),
		})
	}
}

// partlyRead returns a problem for each file that is checked although its version is not known.
func partlyRead(s *engine.Snapshot) []*engine.Problem {
	var problems []*engine.Problem
	for _, version := range s.Newer() {
		problems = append(problems, &engine.Problem{
			Span: version, Kind: engine.Unsupported, Help: "upgrade lockcheck",
			Message: "lockcheck does not know version " + version.Text() + " of this format, so only the familiar parts of the file are checked",
		})
	}
	return problems
}
