package pip

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// Targets are the places where a lock is meant to be installed. The zero value knows of none.
type Targets struct {
	// Compiled are those that it is resolved for, and Later the same with each newer Python that it serves.
	Compiled, Later []pep508.Environment
}

// Needing returns the targets on which a requirement with a marker is certain to be needed. A compiler
// evaluates markers for the oldest Python, so only a requirement with none is held to the later ones.
func (t Targets) Needing(marker string) []pep508.Environment {
	if marker == "" {
		return slices.Concat(t.Compiled, t.Later)
	}
	return slices.DeleteFunc(slices.Clone(t.Compiled), func(env pep508.Environment) bool { return env.Evaluate(marker) != pep508.True })
}

// SwitchedOff reports whether there are entries, and pip skips all of them in some of the environments.
func SwitchedOff(entries []*Entry, where []pep508.Environment) bool {
	return len(entries) > 0 && slices.ContainsFunc(where, func(env pep508.Environment) bool {
		return !slices.ContainsFunc(entries, func(e *Entry) bool { return env.Evaluate(e.Marker) != pep508.False })
	})
}

// OnlyWhere words the markers of some entries of one package.
func OnlyWhere(entries []*Entry) string {
	markers := make([]string, len(entries))
	for i, entry := range entries {
		markers[i] = entry.Marker
	}
	return "only where " + strings.Join(markers, " or ")
}

func (e *Entry) isOn(env pep508.Environment) bool { return env.Evaluate(e.Marker) == pep508.True }
