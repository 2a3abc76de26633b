package lsp

import (
	"maps"
	"reflect"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/reporters"
)

// mostDiagnostics is as many as one file gets. Editors show no more, and slow down with them.
const mostDiagnostics = 1000

// mostSites is as many other sites of its cause as a diagnostic points to.
const mostSites = 20

var levels = [...]int{engine.Unknown: levelInformation, engine.Warning: levelWarning, engine.Error: levelError}

// publications returns the diagnostics of each file in which they changed, open or not, and of
// each document that was touched.
func (p *project) publications(problems []*engine.Problem) []publication {
	current := map[string][]diagnostic{}
	for _, problem := range problems {
		uri := p.uri(problem.Span.File.Path)
		current[uri] = append(current[uri], diagnostic{
			Range: p.extentOf(problem.Span), Severity: levelError, Source: "lockcheck", Message: reporters.Plain(problem.Span.Redact(problem.Message)),
		})
	}
	if p.result != nil {
		for _, e := range reporters.ByCause(p.result.Findings) {
			for _, f := range p.leads(e) {
				if uri := p.uri(f.Span.File.Path); len(current[uri]) < mostDiagnostics {
					current[uri] = append(current[uri], p.diagnostic(f))
				}
			}
		}
	}

	changed := map[string]publication{}
	for _, side := range []map[string][]diagnostic{p.published, current} {
		for uri := range side {
			if !reflect.DeepEqual(p.published[uri], current[uri]) {
				changed[uri] = publication{URI: uri}
			}
		}
	}
	for _, doc := range p.documents {
		if _, differs := changed[doc.uri]; differs || doc.touched {
			changed[doc.uri], doc.touched = publication{URI: doc.uri, Version: new(doc.version)}, false
		}
	}
	p.published = current

	var publications []publication
	for _, uri := range slices.Sorted(maps.Keys(changed)) {
		publication := changed[uri]
		publication.Diagnostics = append([]diagnostic{}, current[uri]...)
		publications = append(publications, publication)
	}
	return publications
}

// leads returns the findings that stand for an entry: its own lead, and one in every other open file
// that has a site. Each points to the first of the other sites.
func (p *project) leads(e reporters.Entry) []engine.Finding {
	var leads []engine.Finding
	shown := map[string]bool{}
	for i, f := range e {
		if path := f.Span.File.Path; i == 0 || !shown[path] && p.documents[path] != nil {
			shown[path] = true
			led := slices.Concat(e[i:i+1], e[:i], e[i+1:])
			lead := led.Lead()
			lead.Related = slices.Clone(lead.Related)
			for _, site := range led[1:min(len(led), 1+mostSites)] {
				lead.Related = append(lead.Related, engine.Note{Span: site.Span, Message: site.Message})
			}
			leads = append(leads, lead)
		}
	}
	return leads
}

func (p *project) diagnostic(f engine.Finding) diagnostic {
	d := diagnostic{
		Range: p.extentOf(f.Span), Severity: levels[f.Severity], Code: f.Rule.Code, Source: "lockcheck",
		Message: reporters.Plain(f.Message),
	}
	if f.Help != "" {
		d.Message += "\nhelp: " + reporters.Plain(f.Help)
	}
	for _, note := range f.Related {
		d.Related = append(d.Related, related{location{p.uri(note.Span.File.Path), p.extentOf(note.Span)}, reporters.Plain(note.Message)})
	}
	return d
}
