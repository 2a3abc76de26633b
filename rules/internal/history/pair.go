// Package history compares a repository with an earlier revision of itself, for the rules that need a base.
package history

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

// A Place is where something lies. Only things of one class can take each other's place.
type Place struct{ Class, Path string }

// longestSuffix is the most elements of a path by which a moved file is told from others of its name.
const longestSuffix = 6

// Predecessors maps each thing to what it was at the base: the one at the same path or, since it may
// have been moved or renamed, the only one whose path ends like its own, or that has left its directory.
// It goes by paths and not by git's renames, which compare content: a lock that is moved and written anew has little in common with its old self.
func Predecessors[T comparable](now, base []T, placeOf func(T) Place) map[T]T {
	pairs, succeeded := map[T]T{}, map[T]bool{}
	pairBy := func(shorten func(string) string) {
		before := byPlace(base, placeOf, shorten, func(t T) bool { return succeeded[t] })
		for place, things := range byPlace(now, placeOf, shorten, func(t T) bool { _, paired := pairs[t]; return paired }) {
			if old := before[place]; len(things) == 1 && len(old) == 1 {
				pairs[things[0]], succeeded[old[0]] = old[0], true
			}
		}
	}
	pairBy(path.Clean)
	for n := longestSuffix; n > 0 && len(pairs) < min(len(now), len(base)); n-- {
		pairBy(func(name string) string {
			elements := strings.Split(name, "/")
			return path.Join(elements[max(len(elements)-n, 0):]...)
		})
	}
	pairBy(path.Dir)
	return pairs
}

func byPlace[T any](things []T, placeOf func(T) Place, shorten func(string) string, taken func(T) bool) map[Place][]T {
	grouped := map[Place][]T{}
	for _, thing := range things {
		if !taken(thing) {
			place := placeOf(thing)
			place.Path = shorten(place.Path)
			grouped[place] = append(grouped[place], thing)
		}
	}
	return grouped
}

// Locks maps each lock to what it was at the base. A new lock is left out.
func Locks(s, base *engine.Snapshot) map[*model.Lock]*model.Lock {
	return Predecessors(inputs.Locks.Get(s), inputs.Locks.Get(base), func(l *model.Lock) Place { return Place{l.Format, l.File.Path} })
}
