package reporters

import (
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
	entries := ByCause(r.Findings)
	if len(entries) > maxSARIFResults {
		run.Invocations[0].Notifications = []sarifNotification{{Level: "warning", Message: sarifText{
			Text: fmt.Sprintf("Only the gravest %d of %d findings are listed.", maxSARIFResults, len(entries)),
		}}}
		slices.SortStableFunc(entries, gravestFirst)
		entries = entries[:maxSARIFResults]
	}
	for _, e := range entries {
		run.Results = append(run.Results, r.sarifResult(e))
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

func (r *Report) sarifResult(e Entry) sarifResult {
	f := e.Lead()
	sentences := []string{sarifLiteral(f.Message)}
	if f.Help != "" {
		sentences = append(sentences, "Help: "+sarifLiteral(f.Help))
	}
	result := sarifResult{
		RuleID: f.Rule.Code, RuleIndex: slices.Index(r.Rules, f.Rule), Level: sarifLevel(f.Severity),
		Locations: []sarifLocation{r.sarifLocation(f.Span)},
		// GitHub's own key is left to its upload action, which computes it from the file.
		Fingerprints: sarifFingerprints{Lockcheck: f.Fingerprint, Cause: e.causeFingerprint()},
	}
	// relate returns a link to a new related location. GitHub shows only those that are linked.
	relate := func(span engine.Span, message, label string) string {
		location := r.sarifLocation(span)
		location.ID, location.Message = len(result.Related)+1, &sarifText{Text: sarifLiteral(message)}
		result.Related = append(result.Related, location)
		return fmt.Sprintf("[%s](%d)", sarifLiteral(label), location.ID)
	}
	for _, note := range f.Related[:min(len(f.Related), maxSARIFLocations)] {
		sentences = append(sentences, "See "+relate(note.Span, note.Message, note.Message))
	}
	var links []string
	for _, site := range e[1:min(len(e), 1+maxSARIFLocations-len(result.Related))] {
		label := fmt.Sprintf("%s:%d", Plain(r.forgePath(site.Span.File)), site.Span.File.Position(site.Span.Start).Line)
		links = append(links, relate(site.Span, site.Message, label))
	}
	if len(e) > 1 {
		sentences = append(sentences, "Also at "+places(links, len(e)-1-len(links)))
	}
	result.Message.Text = strings.Join(sentences, ". ") + "."
	return result
}

var sarifEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// sarifLiteral keeps text from forming a link or a placeholder.
func sarifLiteral(text string) string { return sarifEscaper.Replace(text) }

func (r *Report) sarifLocation(span engine.Span) sarifLocation {
	start, end := region(span)
	uri := url.URL{Path: r.forgePath(span.File)}
	return sarifLocation{Physical: sarifPhysical{
		Artifact: sarifArtifact{URI: uri.String()},
		Region:   sarifRegion{start.Line, start.Column, end.Line, end.Column},
	}}
}
