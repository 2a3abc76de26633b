package locktest

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
)

// A Package is a made-up release, for a generator to spell in its format.
type Package struct {
	// Name has only lower-case letters. Version is MAJOR.MINOR.PATCH, with a major from 1 to 9.
	Name, Version string
	// Needs are the packages that it depends on.
	Needs []*Package
}

// A Graph is a project's packages, all of which it needs, directly or not.
type Graph struct {
	// All is Direct, then Indirect. Neither is empty.
	All, Direct, Indirect []*Package
}

// NewGraph makes up a graph with no cycle.
func NewGraph(r *rand.Rand) Graph {
	names := []string{"alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "rowan", "spruce", "yew"}
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	all := make([]*Package, 4+r.IntN(len(names)-3))
	direct := 1 + r.IntN(len(all)/2)
	for i := range all {
		all[i] = &Package{Name: names[i], Version: fmt.Sprintf("%d.%d.%d", 1+r.IntN(9), r.IntN(20), r.IntN(20))}
		if i < direct {
			continue
		}
		for _, parent := range r.Perm(i)[:1+r.IntN(min(i, 2))] {
			all[parent].Needs = append(all[parent].Needs, all[i])
		}
	}
	return Graph{All: all, Direct: all[:direct], Indirect: all[direct:]}
}

// Pick returns one of the packages.
func Pick(r *rand.Rand, packages []*Package) *Package { return packages[r.IntN(len(packages))] }

// Hex makes up a digest of size bytes, in hex digits.
func Hex(r *rand.Rand, size int) string { return hex.EncodeToString(randomBytes(r, size)) }

// Base64 makes up a digest of size bytes, in padded base64.
func Base64(r *rand.Rand, size int) string {
	return base64.StdEncoding.EncodeToString(randomBytes(r, size))
}

func randomBytes(r *rand.Rand, size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}
