package history

import (
	"maps"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// A change is the inputs of two revisions that have not been matched with each other yet.
type change struct {
	was, now []Input
	// origin maps the path of a file to the one that it had at the base.
	origin map[string]string
	// unpinned pairs each input that lost its pin with what it was.
	unpinned []transition
}

type transition struct{ was, now Input }

// A key is what two inputs must share to match. The looser steps of the matching leave a part of it empty.
type key struct{ path, kind, name string }

// traceFiles finds each file's origin. One that has both moved and changed its name is known by being
// the only one with its kind of input that came, as only one went.
func (c *change) traceFiles(now, base []string) {
	c.origin = Predecessors(now, base, func(name string) Place { return Place{Path: name} })
	kinds, traced := map[string]string{}, map[string]bool{}
	for _, in := range slices.Backward(slices.Concat(c.was, c.now)) {
		kinds[in.Span.File.Path] = in.Kind
	}
	for name, old := range c.origin {
		traced[name], traced[old] = true, true
	}
	settled := func(name string) bool { return traced[name] || kinds[name] == "" }
	maps.Copy(c.origin, Predecessors(slices.DeleteFunc(now, settled), slices.DeleteFunc(base, settled), func(name string) Place {
		return Place{Class: kinds[name]}
	}))
}

// match takes out the inputs that are as they were, and notes those that lost their pin. It goes from
// sure matches to looser ones: an input keeps its file and name, or moves to another file, or is
// replaced by one with a computed name.
func (c *change) match() {
	sizeWas, sizeNow := countByFile(c.was), countByFile(c.now)
	all := func(Input) bool { return true }
	c.step(func(file string, in Input) key { return key{file, in.Kind, in.Name} }, all)
	c.step(func(_ string, in Input) key { return key{"", in.Kind, in.Name} }, all)
	c.step(func(file string, in Input) key { return key{file, in.Kind, ""} }, func(in Input) bool { return in.Pin != "" || in.standsIn })

	// Unrelated projects use the same packages too. One in another directory has taken over only if the two are much alike.
	shared := map[*engine.File]int{}
	for _, t := range c.unpinned {
		shared[t.now.Span.File]++
	}
	c.unpinned = slices.DeleteFunc(c.unpinned, func(t transition) bool {
		old, file := t.was.Span.File, t.now.Span.File
		return t.now.Together && old.Dir() != file.Dir() && 2*shared[file] <= max(sizeWas[old], sizeNow[file])
	})
}

func countByFile(all []Input) map[*engine.File]int {
	counts := map[*engine.File]int{}
	for _, in := range all {
		counts[in.Span.File]++
	}
	return counts
}

func (c *change) step(keyOf func(file string, in Input) key, takesPart func(now Input) bool) {
	pair := func(wasPinned, isPinned bool) {
		waiting := map[key][]int{}
		for i, in := range c.was {
			if (in.Pin != "") == wasPinned {
				k := keyOf(in.Span.File.Path, in)
				waiting[k] = append(waiting[k], i)
			}
		}
		matched, rest := make([]bool, len(c.was)), c.now[:0]
		for _, in := range c.now {
			k := keyOf(c.originOf(in), in)
			if (in.Pin != "") != isPinned || len(waiting[k]) == 0 || !takesPart(in) {
				rest = append(rest, in)
				continue
			}
			i := waiting[k][0]
			matched[i], waiting[k] = true, waiting[k][1:]
			if wasPinned && !isPinned {
				c.unpinned = append(c.unpinned, transition{c.was[i], in})
			}
		}
		c.was, c.now = without(c.was, matched), rest
	}
	pair(true, true)
	pair(false, false)
	pair(true, false)
	pair(false, true)
}

func (c *change) originOf(in Input) string {
	if old, moved := c.origin[in.Span.File.Path]; moved {
		return old
	}
	return in.Span.File.Path
}

func without(all []Input, dropped []bool) []Input {
	kept := all[:0]
	for i, in := range all {
		if !dropped[i] {
			kept = append(kept, in)
		}
	}
	return kept
}
