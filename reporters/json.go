package reporters

import (
	"io"

	"github.com/lockcheck/lockcheck/engine"
)

// The JSON report is a promise: fields may be added, never changed.
type (
	jsonReport struct {
		Version  int           `json:"version"`
		Findings []jsonFinding `json:"findings"`
		Summary  jsonSummary   `json:"summary"`

		Unread     []jsonUnread     `json:"unread"`
		PassedOver []jsonPassedOver `json:"passedOver"`
	}
	jsonUnread struct {
		Path string `json:"path"`
		Kind string `json:"kind"`
	}
	jsonPassedOver struct {
		Path  string `json:"path"`
		Files int    `json:"files"`
	}
	jsonFinding struct {
		Rule        string     `json:"rule"`
		Code        string     `json:"code"`
		Category    string     `json:"category"`
		Severity    string     `json:"severity"`
		Path        string     `json:"path"`
		Line        int        `json:"line"`
		Column      int        `json:"column"`
		EndLine     int        `json:"endLine"`
		EndColumn   int        `json:"endColumn"`
		Subject     string     `json:"subject"`
		Message     string     `json:"message"`
		Help        string     `json:"help"`
		Cause       string     `json:"cause,omitempty"`
		Fixable     bool       `json:"fixable"`
		Pinnable    bool       `json:"pinnable"`
		Fingerprint string     `json:"fingerprint"`
		Related     []jsonNote `json:"related"`
	}
	jsonNote struct {
		Path    string `json:"path"`
		Line    int    `json:"line"`
		Column  int    `json:"column"`
		Message string `json:"message"`
	}
	jsonSummary struct {
		Errors    int `json:"errors"`
		Warnings  int `json:"warnings"`
		Unknown   int `json:"unknown"`
		Ignored   int `json:"ignored"`
		Baselined int `json:"baselined"`
		Outdated  int `json:"outdated"`
		Files     int `json:"files"`
		Inputs    int `json:"inputs"`
		Pinned    int `json:"pinned"`

		Coverage jsonCoverage `json:"coverage"`
	}
	jsonCoverage struct {
		Pinned      int `json:"pinned"`
		VersionOnly int `json:"versionOnly"`
		Floating    int `json:"floating"`
		Unknown     int `json:"unknown"`
	}
)

// writeJSONReport writes every finding and the summary, with paths relative to the root.
func writeJSONReport(w io.Writer, r *Report) error {
	report := jsonReport{
		Version:    1,
		Findings:   make([]jsonFinding, 0, len(r.Findings)),
		Unread:     []jsonUnread{},
		PassedOver: []jsonPassedOver{},
		Summary: jsonSummary{
			Errors: r.Count(engine.Error), Warnings: r.Count(engine.Warning), Unknown: r.Count(engine.Unknown),
			Ignored: r.Ignored, Baselined: r.Baselined, Outdated: r.Outdated,
			Files: r.Coverage.Files, Inputs: r.Coverage.Inputs, Pinned: r.Coverage.Pinned,
			Coverage: jsonCoverage{r.Coverage.Pinned, r.Coverage.VersionOnly, r.Coverage.Floating, r.Coverage.Unknown},
		},
	}
	for _, file := range r.Unread {
		report.Unread = append(report.Unread, jsonUnread(file))
	}
	for _, dir := range r.PassedOver {
		report.PassedOver = append(report.PassedOver, jsonPassedOver(dir))
	}
	for _, f := range r.Findings {
		start, end := region(f.Span)
		finding := jsonFinding{
			Rule: f.Rule.Name, Code: f.Rule.Code, Category: f.Rule.Category, Severity: f.Severity.String(),
			Path: f.Span.File.Path, Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Subject: f.Subject, Message: f.Message, Help: f.Help, Fixable: f.Fix != nil, Fingerprint: f.Fingerprint,
			Cause: f.Cause, Pinnable: f.Pinnable, Related: []jsonNote{},
		}
		for _, note := range f.Related {
			at, _ := region(note.Span)
			finding.Related = append(finding.Related, jsonNote{note.Span.File.Path, at.Line, at.Column, note.Message})
		}
		report.Findings = append(report.Findings, finding)
	}
	return WriteJSON(w, report)
}
