// Package reporters writes the result of a run in each output format.
package reporters

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/lockcheck/lockcheck/engine"
)

// A Report is a result and what a reporter needs to present it.
type Report struct {
	*engine.Result
	// Version is lockcheck's own, and Name the repository's, if the user gave one.
	Version, Name string
	// Paths are those to which the user narrowed the run, and Excluded the globs that the configuration leaves out.
	Paths, Excluded []string
	// RulesOff names the rules that a run has by default, and this one lacked.
	RulesOff []string
	// Changes are the configuration's, of which a report lists those that turn rules off for some paths.
	Changes []engine.Change
	// Root is the directory that the findings' paths are relative to. WorkDir is where the user
	// is, and Top the top level of the git work tree. All are absolute, or all empty.
	Root, WorkDir, Top string
	FailOn             engine.Severity
	Color, Verbose     bool
	// Outdated counts the entries of the baseline that match no finding any more.
	Outdated int
	// Refusal says that the findings stopped a command other than `run`, so that no baseline would help.
	Refusal bool
}

// A Format is a way of writing a report.
type Format struct {
	Name  string
	Write func(io.Writer, *Report) error
}

// Formats returns every output format, the default first.
func Formats() []Format {
	return []Format{
		{"text", writeText}, {"line", writeLine}, {"json", writeJSONReport}, {"sarif", writeSARIF}, {"github", writeGitHub}, {"gitlab", writeGitLab},
		{"markdown", writeMarkdown}, {"html", writeHTML},
	}
}

// Named returns the output format with a name, and whether there is one.
func Named(name string) (Format, bool) {
	for _, format := range Formats() {
		if format.Name == name {
			return format, true
		}
	}
	return Format{}, false
}

// pathFrom returns a path of the snapshot relative to a directory, with forward slashes.
func (r *Report) pathFrom(dir string, name string) string {
	relative, err := filepath.Rel(dir, filepath.Join(r.Root, filepath.FromSlash(name)))
	if err != nil {
		return name
	}
	return filepath.ToSlash(relative)
}

// forgePath returns a path as GitHub and GitLab know it. They show nothing under a link.
func (r *Report) forgePath(f *engine.File) string {
	return r.pathFrom(r.Top, cmp.Or(f.Target(), f.Path))
}

// withHelp returns a finding's message and help as one text.
func withHelp(f engine.Finding, separator string) string {
	if f.Help == "" {
		return Plain(f.Message)
	}
	return Plain(f.Message) + separator + "help: " + Plain(f.Help)
}

// region returns where a span starts and ends. The end is one past its last character.
func region(span engine.Span) (start, end engine.Position) {
	return span.File.Position(span.Start), span.File.Position(span.End)
}
