// Package format holds what all readers share. Each format has a package below it.
package format

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// MaxAbsent is how many files that a checkout lacks for one reason are named one by one.
const MaxAbsent = 3

// Damage names what has happened to a file, if it is something that can happen to any format:
// an unfinished merge, or an encoding that nothing announces.
// It returns nil for a file that shows none of these.
func Damage(r *engine.Reading) error {
	if i := strings.IndexByte(r.Text, 0); i >= 0 {
		return &engine.Problem{
			Span:    r.File.Span(i, i),
			Message: "the file holds a NUL byte: it is binary, UTF-32, or UTF-16 with no byte order mark",
			Help:    "save it as UTF-8",
		}
	}
	const marker = "<<<<<<< "
	start := strings.Index(r.Text, "\n"+marker) + 1
	if strings.HasPrefix(r.Text, marker) {
		start = 0
	} else if start == 0 {
		return nil
	}
	return &engine.Problem{
		Span:    r.File.Span(start, start+len(marker)-1),
		Message: "the file holds merge conflict markers",
		Help:    "finish the merge; for a lock, take one side and run its tool again",
	}
}

// LoneCR is for the formats whose tools end a line only at LF, and so would take a file with the
// line ends of classic Mac OS for one line.
func LoneCR(r *engine.Reading) error {
	i := strings.IndexByte(r.Text, '\r')
	if i < 0 || strings.Contains(r.Text, "\n") {
		return nil
	}
	return &engine.Problem{Span: r.File.Span(i, i), Message: "the lines end in CR alone, so the file is one line", Help: "save it with LF line ends"}
}
