package lsp

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/lockcheck/lockcheck/engine"
)

func extentOf(span engine.Span) extent {
	return extent{positionOf(span.File, span.Start), positionOf(span.File, span.End)}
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
func offsetOf(f *engine.File, at position) int {
	line, units := f.Line(at.Line+1), 0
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
