package engine

import (
	"errors"
	"fmt"
)

// A Problem is why a file could not be read. The engine keeps one for each file.
type Problem struct {
	Span    Span
	Message string
	Help    string
	Kind    ProblemKind
	// Rule names a rule that reports this problem in its Review. The mandatory rule then reports
	// it only if that one is not running.
	Rule string
	// Absence is set if the file is not at fault, but only not in this checkout. The kind is then [Doubtful].
	Absence *Absence
}

// ProblemKind says how sure it is that the file is at fault.
type ProblemKind int

// The kinds of problem, most certain first.
const (
	// Malformed is a file that its own tool would refuse, or that is past a limit.
	Malformed ProblemKind = iota
	// Unsupported is a file that may be sound, but is binary or of a newer version.
	Unsupported
	// Doubtful is a file that was recognised only by guess, or whose content lies elsewhere.
	Doubtful
)

// Problemf returns a problem of the kind [Malformed].
func Problemf(at Span, format string, args ...any) *Problem {
	return &Problem{Span: at, Message: fmt.Sprintf(format, args...)}
}

// Of returns a copy of the problem that is of another kind.
func (p *Problem) Of(kind ProblemKind) *Problem {
	other := *p
	other.Kind = kind
	return &other
}

// Error gives the place and the message, with secrets hidden.
func (p *Problem) Error() string {
	at := p.Span.File.Position(p.Span.Start)
	return fmt.Sprintf("%s:%d:%d: %s", p.Span.File.Path, at.Line, at.Column, p.Span.Redact(p.Message))
}

// Doubt turns a parser's error into a problem of the kind [Doubtful].
func Doubt(f *File, err error) *Problem { return AsProblem(f, err).Of(Doubtful) }

// AsProblem returns the problem that a parser's error is or, for any other error, one about the whole file.
func AsProblem(f *File, err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if absence := absenceIn(err); absence != nil {
		return &Problem{Span: f.Whole(), Message: absence.Error(), Help: absence.Help(), Kind: Doubtful, Absence: absence}
	}
	return &Problem{Span: f.Whole(), Message: err.Error()}
}
