package reporters

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// What GitHub code scanning accepts.
const (
	maxSARIFResults   = 25_000
	maxSARIFLocations = 100
)

// writeSARIF writes a SARIF 2.1.0 log of one run, with paths relative to the git top level.
func writeSARIF(w io.Writer, r *Report) error {
	run := sarifRun{
		Tool:        sarifTool{sarifDriver{Name: "lockcheck", Version: r.Version, InformationURI: "https://github.com/lockcheck/lockcheck"}},
		Invocations: []sarifInvocation{{Successful: r.Err == nil}},
		ColumnKind:  "unicodeCodePoints",
		Results:     []sarifResult{},
	}
	for _, rule := range r.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, describeRule(rule))
	}
	findings := r.Findings
	if len(findings) > maxSARIFResults {
		gravestFirst := func(a, b engine.Finding) int { return cmp.Compare(b.Severity, a.Severity) }
		findings = slices.SortedStableFunc(slices.Values(findings), gravestFirst)[:maxSARIFResults]
		run.Invocations[0].Notifications = []sarifNotification{{Level: "warning", Message: sarifText{
			Text: fmt.Sprintf("Only the gravest %d of %d findings are listed.", maxSARIFResults, len(r.Findings)),
		}}}
	}
	for _, f := range findings {
		run.Results = append(run.Results, r.sarifResult(f))
	}
	return WriteJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func describeRule(rule *engine.Rule) sarifRule {
	return sarifRule{
		ID: rule.Code, Name: rule.Name,
		ShortDescription: sarifText{Text: rule.Summary},
		FullDescription:  sarifText{Text: rule.Summary},
		Help:             sarifText{Text: rule.Page(), Markdown: rule.Page()},
		Configuration:    sarifConfiguration{Level: sarifLevel(rule.Severity)},
		Properties:       sarifProperties{Tags: []string{"supply-chain", rule.Category}, Precision: "very-high", Severity: rule.Severity.String()},
	}
}

func sarifLevel(severity engine.Severity) string {
	if severity == engine.Unknown {
		return "note"
	}
	return severity.String()
}

func (r *Report) sarifResult(f engine.Finding) sarifResult {
	sentences := []string{sarifLiteral(f.Message)}
	if f.Help != "" {
		sentences = append(sentences, "Help: "+sarifLiteral(f.Help))
	}
	result := sarifResult{
		RuleID: f.Rule.Code, RuleIndex: slices.Index(r.Rules, f.Rule), Level: sarifLevel(f.Severity),
		Locations: []sarifLocation{r.sarifLocation(f.Span)},
		// GitHub's own key is left to its upload action, which computes it from the file.
		Fingerprints: sarifFingerprints{Lockcheck: f.Fingerprint},
	}
	for i, note := range f.Related[:min(len(f.Related), maxSARIFLocations)] {
		location := r.sarifLocation(note.Span)
		location.ID, location.Message = i+1, &sarifText{Text: sarifLiteral(note.Message)}
		result.Related = append(result.Related, location)
		sentences = append(sentences, fmt.Sprintf("See [%s](%d)", location.Message.Text, location.ID)) // GitHub shows only those that are linked
	}
	result.Message.Text = strings.Join(sentences, ". ") + "."
	return result
}

var linkEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// sarifLiteral keeps text from forming a link.
func sarifLiteral(text string) string { return linkEscaper.Replace(text) }

func (r *Report) sarifLocation(span engine.Span) sarifLocation {
	start, end := region(span)
	uri := url.URL{Path: r.forgePath(span.File)}
	return sarifLocation{Physical: sarifPhysical{
		Artifact: sarifArtifact{URI: uri.String()},
		Region:   sarifRegion{start.Line, start.Column, end.Line, end.Column},
	}}
}
