package shell

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file links each command to those that may come next, for when it succeeds and for when it fails.

// ends are the ways by which a job may have come to a place: with the status 0, and with another.
// Either is nil if there is no such way.
type ends struct{ ok, failed *model.Sequel }

// link adds one way on from a place.
func link(from, to *model.Sequel) {
	switch {
	case from == nil:
	case from.Next == nil:
		from.Next = to
	default:
		from.Or = &model.Sequel{Next: to, Or: from.Or}
	}
}

// meet returns a place that both ways lead to.
func meet(a, b *model.Sequel) *model.Sequel {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	place := &model.Sequel{}
	link(a, place)
	link(b, place)
	return place
}

func (e ends) or(other ends) ends { return ends{meet(e.ok, other.ok), meet(e.failed, other.failed)} }

func (e ends) not() ends { return ends{ok: e.failed, failed: e.ok} }

// as gives every way one status or, if that is unknown, both.
func (e ends) as(status outcome) ends {
	switch place := meet(e.ok, e.failed); status {
	case succeeds:
		return ends{ok: place}
	case fails:
		return ends{failed: place}
	default:
		return ends{place, place}
	}
}

// split returns the ways that have a status, and the others.
func (e ends) split(ok bool) (with, without ends) {
	if ok {
		return ends{ok: e.ok}, ends{failed: e.failed}
	}
	return ends{failed: e.failed}, ends{ok: e.ok}
}

// step takes the job through a command.
func (w *Walker) step(c *model.Command) {
	place := &model.Sequel{Command: c}
	link(w.now.ok, place)
	link(w.now.failed, place)
	w.now = ends{&c.OnSuccess, &c.OnFailure}
	switch c.Name {
	case "true", ":", "echo", "printf", "sleep":
		w.now.failed = nil
	case "false":
		w.now = ends{failed: &c.OnSuccess}
	}
}

// decide sends every way on as a test comes out, if the repository decides that.
func (w *Walker) decide(status outcome) {
	if status != unknown {
		w.now = w.now.as(status)
	}
}

// jump takes every way to where an exit, a return or a break leads.
func (w *Walker) jump(to *ends) { *to, w.now = to.or(w.now), ends{} }

// leaveOnFailure does what `set -e` does after a command.
func (p *process) leaveOnFailure(f flow) {
	if p.stops(f) {
		p.exits.failed, p.now.failed = meet(p.exits.failed, p.now.failed), nil
	}
}

// stops reports whether `set -e` is in force.
func (p *process) stops(f flow) bool { return p.errexit && !f.exempt }

// finish ends a shell, and leaves its status for the command that started it.
func (p *process) finish() { p.now = p.now.or(p.exits).or(p.returns).or(p.breaks) }

// job follows something that the job itself starts. If that fails, the job starts nothing more, unless it is told to.
func (w *Walker) job(start Start, follow func()) {
	before := w.now
	if !start.Regardless {
		w.now.failed = nil
	}
	if follow(); start.Tolerated {
		w.now = w.now.as(succeeds)
	}
	if start.Step == nil || len(start.Step.Conditions) == 0 {
		before.ok = nil // it cannot be skipped
	}
	w.now = w.now.or(before)
}

// soundsFatal reports whether a program may be a function, from a file that is not followed, that ends the script.
func soundsFatal(name string) bool { return slices.ContainsFunc(argv.WordsOf(name), fatalWords.Has) }
