package history

import (
	"maps"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

// A Loss is one way in which inputs that the base pinned, and that are still used, are pinned no longer.
type Loss struct {
	Cause Cause
	// Span is where it shows. It lies in the base if nothing is left to point at.
	Span engine.Span
	// Was has the inputs as the base had them. Now has them as they are, for the cause [Unpinned].
	Was, Now []Input
}

// A Cause says how a pin was lost.
type Cause int

// The causes.
const (
	// Unpinned inputs are floating or unknown.
	Unpinned Cause = iota
	// Unreadable inputs are in a file that cannot be read.
	Unreadable
	// PassedOver inputs are in a file that has moved to where it is not checked.
	PassedOver
	// Unlisted files are still there, and their checksum list or their source hashes are not.
	Unlisted
)

// Losses compares a snapshot with its base.
func Losses(s, base *engine.Snapshot) []Loss {
	iter.ForEach([]*engine.Snapshot{s, base}, func(side **engine.Snapshot) { inputs.LoadAll(*side) })
	if s == base {
		return nil
	}
	c := change{was: inventory(base, s), now: inventory(s, base)}
	c.traceFiles(s.Recognised(), base.Recognised())
	c.was = slices.DeleteFunc(c.was, func(in Input) bool { return leftOut(s, base, in.Span.File.Path) || leftOut(s, base, in.Pin) })
	c.match()

	gone := map[string][]Input{} // the pinned inputs that match nothing, by their file at the base
	for _, in := range c.was {
		if in.Pin != "" {
			gone[in.Span.File.Path] = append(gone[in.Span.File.Path], in)
		}
	}
	losses := slices.Concat(unreadable(s, base, gone, c.origin), passedOver(s, base, gone))
	// What a lock pinned is lost with it, and needs no word of its own.
	lost := map[string]bool{}
	for _, loss := range losses {
		lost[loss.Was[0].Span.File.Path] = true
	}
	c.unpinned = slices.DeleteFunc(c.unpinned, func(t transition) bool { return lost[t.was.Pin] })
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		if !lost[name] {
			losses = append(losses, unlisted(s, gone[name])...)
		}
	}
	return append(losses, unpinned(c.unpinned)...)
}

// leftOut reports whether a file is only missing from this checkout, so that the change is not to blame.
func leftOut(s, base *engine.Snapshot, name string) bool {
	if !s.Absent(name) {
		return false
	}
	absence := s.File(name).Absence()
	return absence.Cause == engine.SparseCheckout || base.Listed(absence.Submodule)
}

// unpinned gives each input its own loss, but for those that fall together. A lock that is gone, or has
// lost all its hashes, is one loss, whatever manifests and installs relied on it.
func unpinned(transitions []transition) []Loss {
	var losses []Loss
	ofLock := map[string]int{}
	for _, t := range transitions {
		if t.now.Together {
			if _, seen := ofLock[t.was.Pin]; !seen {
				ofLock[t.was.Pin], losses = len(losses), append(losses, Loss{Span: t.now.Span})
			}
			loss := &losses[ofLock[t.was.Pin]]
			loss.Was, loss.Now = append(loss.Was, t.was), append(loss.Now, t.now)
		}
	}
	for _, t := range transitions {
		if _, explained := ofLock[t.was.Pin]; !explained {
			losses = append(losses, Loss{Span: t.now.Span, Was: []Input{t.was}, Now: []Input{t.now}})
		}
	}
	return losses
}
