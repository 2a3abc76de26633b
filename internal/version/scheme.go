// Package version orders versions. The packages below it each know one notation in full.
package version

import (
	"strings"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A Scheme is the way in which an ecosystem spells and orders its versions.
type Scheme struct {
	// Compare returns 0 for versions that have no order, such as two branches.
	Compare func(a, b string) int
	// Same reports whether two versions differ at most in their spelling.
	Same func(a, b string) bool
	// Key returns a version without the padding that a tool may add or drop when it writes a lock.
	Key func(version string) string
}

// The schemes.
var (
	SemVer   = Of(semver.NPM)
	RubyGems = Of(semver.RubyGems)
	PEP440   = Scheme{Compare: comparePython, Same: samePython, Key: withoutZeros}
	// Conda orders nearly as Python does, but there 1.0 and 1.0.0 may be two releases.
	Conda = Scheme{Compare: comparePython, Same: sameText, Key: asWritten}
)

// Of returns the scheme of a system that package semver knows, such as Maven or NuGet.
func Of(system semver.System) Scheme {
	compare := func(a, b string) int {
		v, errA := system.Parse(strings.TrimPrefix(a, "v"))
		w, errB := system.Parse(strings.TrimPrefix(b, "v"))
		if errA != nil || errB != nil {
			// A tag such as 3.12-slim or 24.04 is ordered by its numbers.
			numbersA, _, _ := strings.Cut(a, "-")
			numbersB, _, _ := strings.Cut(b, "-")
			return comparePython(numbersA, numbersB)
		}
		return v.Compare(w)
	}
	return Scheme{Compare: compare, Same: sameText, Key: asWritten}
}

func sameText(a, b string) bool { return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") }

func asWritten(version string) string { return version }

func comparePython(a, b string) int {
	v, okA := pep440.Parse(a)
	w, okB := pep440.Parse(b)
	if !okA || !okB {
		return 0
	}
	return v.Compare(w)
}

func samePython(a, b string) bool {
	v, ok := pep440.Parse(a)
	if !ok {
		return sameText(a, b)
	}
	w, ok := pep440.Parse(b)
	return ok && v.Compare(w) == 0
}

func withoutZeros(version string) string {
	for strings.HasSuffix(version, ".0") { // 1.0.0 is another spelling of 1
		version = strings.TrimSuffix(version, ".0")
	}
	return version
}
