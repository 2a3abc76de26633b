//go:build integration

package integration_test

import (
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
)

// Every registry of TestDrift has these packages in these versions.
var (
	driftNames    = []string{"alder", "birch", "cedar", "hazel", "larch", "maple", "rowan"}
	driftVersions = []string{"1.0.0", "1.1.0", "2.0.0"}
	// driftNeeds are the dependencies of each. A release needs its own major version of them.
	driftNeeds = map[string][]string{"alder": {"birch"}, "cedar": {"birch", "rowan"}, "birch": {"rowan"}}
)

// dice make the choices for one seed.
type dice struct {
	*rand.Rand
	source *rand.PCG
}

// newDice gives each tool other projects for the same seed.
func (tool driftTool) newDice(seed int) dice {
	source := rand.NewPCG(uint64(seed), uint64(crc32.ChecksumIEEE([]byte(tool.release))))
	return dice{rand.New(source), source}
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// pick returns one of some choices, or the zero value if there is none.
func pick[T any](d dice, choices ...T) (choice T) {
	if len(choices) == 0 {
		return choice
	}
	return choices[d.IntN(len(choices))]
}

func pickKey[T any](d dice, m map[string]T) string { return pick(d, slices.Sorted(maps.Keys(m))...) }

// rekey moves a value to another key, if it is there.
func rekey[T any](m map[string]T, from, to string) {
	if value, found := m[from]; found {
		delete(m, from)
		m[to] = value
	}
}

// set sets a key of a map that may be nil.
func set[T any](m *map[string]T, key string, value T) {
	if *m == nil {
		*m = map[string]T{}
	}
	(*m)[key] = value
}
