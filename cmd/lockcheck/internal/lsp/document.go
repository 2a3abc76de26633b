package lsp

import (
	"context"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

// A document is an open buffer. Its text counts in place of the file on disk.
type document struct {
	project *project
	uri     string
	path    string // from the project's root
	text    string
	version int
	// edited says that the snapshot lacks this text, and touched that the client awaits diagnostics.
	edited, touched bool
}

func (s *server) open(ctx context.Context, p params) {
	name := pathOf(p.TextDocument.URI)
	if name == "" {
		return // a buffer that is no file belongs to no repository
	}
	place, err := workspace.Locate(name, s.options.Root, s.folders)
	if err == nil && s.projects[place.Root] == nil {
		err = s.addProject(ctx, place)
	}
	if err != nil {
		s.show(ctx, err)
		return
	}
	doc := &document{
		project: s.projects[place.Root], uri: p.TextDocument.URI, path: place.Path,
		text: p.TextDocument.Text, version: p.TextDocument.Version, edited: true,
	}
	s.documents[doc.uri], doc.project.documents[doc.path] = doc, doc
	doc.project.spellAs(name, doc.path)
	doc.touch()
}

func (d *document) touch() { d.touched, d.project.due = true, true }

func (d *document) change(p params) {
	for _, change := range p.ContentChanges {
		if change.Range == nil {
			d.text = change.Text
			continue
		}
		file := engine.NewFile(d.path, []byte(d.text))
		mark := len(d.text) - len(file.Text())
		start, end := mark+d.offsetOf(file, change.Range.Start), mark+d.offsetOf(file, change.Range.End)
		if change.Range.Start == (position{}) { // the edit reaches before the mark
			start = 0
		}
		if change.Range.End == (position{}) {
			end = 0
		}
		d.text = d.text[:start] + change.Text + d.text[max(start, end):]
	}
	d.version, d.edited = p.TextDocument.Version, true
	d.touch()
}

// close goes back to the file on disk.
func (d *document) close() {
	delete(d.project.documents, d.path)
	d.project.due, d.project.relist = true, true
}

// findings returns those of the last run that touch a range. The document may be nil.
func (d *document) findings(in extent) []engine.Finding {
	if d == nil || d.project.result == nil {
		return nil
	}
	var found []engine.Finding
	for _, f := range d.project.result.Findings {
		if file := f.Span.File; file.Path == d.path && f.Span.Start <= d.offsetOf(file, in.End) && d.offsetOf(file, in.Start) <= f.Span.End {
			found = append(found, f)
		}
	}
	return found
}

func (d *document) hover(at position, kind string) *hover {
	findings := d.findings(extent{at, at})
	if len(findings) == 0 {
		return nil
	}
	h := &hover{Contents: markup{Kind: kind}, Range: d.project.extentOf(findings[0].Span)}
	shown := map[*engine.Rule]bool{}
	for _, f := range findings {
		if !shown[f.Rule] {
			h.Contents.Value, shown[f.Rule] = h.Contents.Value+f.Rule.Page()+"\n", true
		}
	}
	return h
}
