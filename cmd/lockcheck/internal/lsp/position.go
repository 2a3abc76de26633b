package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/lockcheck/lockcheck/engine"
)

// markWidth is the room that a byte order mark takes on a line. The engine's text has none, but a client
// that sends one counts it. The document may be nil: an editor drops the mark of a file that it opens later.
func (d *document) markWidth(line int) int {
	if d != nil && line == 0 && strings.HasPrefix(d.text, "\ufeff") {
		return 1
	}
	return 0
}

func (p *project) extentOf(span engine.Span) extent {
	at := func(offset int) position {
		at := positionOf(span.File, offset)
		at.Character += p.documents[span.File.Path].markWidth(at.Line)
		return at
	}
	return extent{at(span.Start), at(span.End)}
}

func positionOf(f *engine.File, offset int) position {
	if offset == 0 {
		return position{} // also for a file that is too large to read
	}
	line := f.Position(offset).Line
	at := position{Line: line - 1}
	for _, r := range f.Span(f.Line(line).Start, offset).Text() {
		at.Character += utf16.RuneLen(r)
	}
	return at
}

// offsetOf takes a position past the end of a line for that end, as the protocol asks.
func (d *document) offsetOf(f *engine.File, at position) int {
	line, units := f.Line(at.Line+1), d.markWidth(at.Line)
	for i, r := range line.Text() {
		if units >= at.Character {
			return line.Start + i
		}
		units += utf16.RuneLen(r)
	}
	return line.End
}

// pathOf returns the file that a URI names, or "" if it names none.
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	name := parsed.Path
	if drive := strings.TrimPrefix(name, "/"); filepath.VolumeName(drive) != "" {
		name = drive
	} else if parsed.Host != "" && parsed.Host != "localhost" {
		name = "//" + parsed.Host + name
	}
	return filepath.FromSlash(name)
}

func uriOf(name string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
	if share, ok := strings.CutPrefix(uri.Path, "//"); ok {
		uri.Host, uri.Path, _ = strings.Cut(share, "/")
	}
	return uri.String()
}
