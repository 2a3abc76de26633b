package pin

import "github.com/lockcheck/lockcheck/engine"

// A Plan is what pinning comes to. Nothing has been written yet.
type Plan struct {
	Rewrites []engine.Rewrite
	Changes  []Change
	Left     []Left
	// Pruned says that the baseline is among the rewrites.
	Pruned bool

	// before and after are what the rules find without the rewrites and with them.
	before, after *engine.Result
}

// A Change is one pin that is written, moved or, with no To, dropped; or another edit, from one text to another.
type Change struct {
	Span                engine.Span
	Reference, From, To string
	// Title says what the edit does, unless it is the pin of a reference.
	Title string
}

// A Left is a reference, an install or a download that stays as it is.
type Left struct {
	Span              engine.Span
	Reference, Reason string
	Cause             Cause
}

// A Cause says why something is left. Higher values are graver.
type Cause int

// The causes.
const (
	Unknown    Cause = iota // the repository does not hold its value
	Offline                 // it needs a server, and none may be asked
	Unpinnable              // a person has to decide
	Unanswered              // a server did not answer
)

// String returns the name that reports use.
func (c Cause) String() string {
	return [...]string{"unknown", "offline", "unpinnable", "unanswered"}[c]
}
