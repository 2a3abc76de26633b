// Package reporters writes the result of a run in each output format.
package reporters

import (
	"io"
	"path/filepath"

	"github.com/lockcheck/lockcheck/engine"
)

// A Report is a result and what a reporter needs to present it.
type Report struct {
	*engine.Result
	// Version is lockcheck's own.
	Version string
	// Root is the directory that the findings' paths are relative to. WorkDir is where the user
	// is, and Top the top level of the git work tree. All are absolute, or all empty.
	Root, WorkDir, Top string
	FailOn             engine.Severity
	Color, Verbose     bool
}

// A Format is a way of writing a report.
type Format struct {
	Name  string
	Write func(io.Writer, *Report) error
}

// Formats returns every output format, the default first.
func Formats() []Format {
	return []Format{{"text", Text}, {"line", Line}, {"json", JSON}, {"sarif", SARIF}}
}

// pathFrom returns a path of the snapshot relative to a directory, with forward slashes.
func (r *Report) pathFrom(dir string, name string) string {
	relative, err := filepath.Rel(dir, filepath.Join(r.Root, filepath.FromSlash(name)))
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// region returns where a span starts and ends. The end is one past its last character.
func region(span engine.Span) (start, end engine.Position) {
	return span.File.Position(span.Start), span.File.Position(span.End)
}
