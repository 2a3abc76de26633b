package envelope

import (
	"cmp"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/words"
)

// findings collects what a check has to say.
type findings []engine.Finding

// A remark is a finding that still needs its help.
type remark struct{ finding *engine.Finding }

func (r remark) help(text string) { r.finding.Help = text }

func (r remark) facts(facts []string) remark {
	r.finding.Facts = facts
	return r
}

func (f *findings) add(severity engine.Severity, at engine.Span, subject, format string, args ...any) remark {
	*f = append(*f, engine.Finding{
		Span: at, Severity: severity, Subject: subject, Facts: fact.Value(subject, at.Text()), Message: fmt.Sprintf(format, args...),
	})
	return remark{&(*f)[len(*f)-1]}
}

func (f *findings) fail(at engine.Span, subject, format string, args ...any) remark {
	return f.add(engine.Error, at, subject, format, args...)
}

func (f *findings) warn(at engine.Span, subject, format string, args ...any) remark {
	return f.add(engine.Warning, at, subject, format, args...)
}

func (f *findings) doubt(at engine.Span, subject, format string, args ...any) remark {
	return f.add(engine.Unknown, at, subject, format, args...)
}

// Gravest returns the highest severity among findings, counting a warning as none.
func Gravest(found []engine.Finding) engine.Severity {
	var gravest engine.Severity
	for _, f := range found {
		if f.Severity != engine.Warning {
			gravest = max(gravest, f.Severity)
		}
	}
	return gravest
}

// unreadable returns the finding for a file that cannot be read.
func unreadable(problem *engine.Problem) engine.Finding {
	f := engine.Finding{
		Span: problem.Span, Severity: engine.Error, Subject: problem.Span.File.Path,
		Message: fmt.Sprintf("%s cannot be read: %s", problem.Span.File.Path, problem.Message), Help: cmp.Or(problem.Help, "repair the file"),
	}
	if problem.Kind != engine.Malformed {
		f.Severity = engine.Unknown
	}
	return f
}

// Refusal returns the error of a command that does not go on because of a finding.
func Refusal(heading string, cause engine.Finding) error {
	place := ""
	if file := cause.Span.File; file != nil {
		place = fmt.Sprintf("%s:%d: ", file.Path, file.Position(cause.Span.Start).Line)
	}
	return fmt.Errorf("%s\n%s%s\nhelp: %s", heading, place, cause.Message, cause.Help)
}

// some lists the first few names, and counts the rest.
func some(names []string) string { return words.Few(names, 6) }
