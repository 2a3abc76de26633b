package inventory

import (
	"strings"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// compareVersions orders the versions of two pins of one kind. It returns 0 for those that have
// no order, such as two branches.
func compareVersions(a, b *Pin) int {
	system := semver.NPM
	switch model.Ecosystem(a.Kind) {
	case model.PyPI, model.Conda:
		return comparePython(a.Version, b.Version)
	case model.RubyGems:
		system = semver.RubyGems
	}
	v, errA := system.Parse(strings.TrimPrefix(a.Version, "v"))
	w, errB := system.Parse(strings.TrimPrefix(b.Version, "v"))
	if errA != nil || errB != nil {
		// A tag such as 3.12-slim or 24.04 is ordered by its numbers.
		numbersA, _, _ := strings.Cut(a.Version, "-")
		numbersB, _, _ := strings.Cut(b.Version, "-")
		return comparePython(numbersA, numbersB)
	}
	return v.Compare(w)
}

func comparePython(a, b string) int {
	v, okA := pep440.Parse(a)
	w, okB := pep440.Parse(b)
	if !okA || !okB {
		return 0
	}
	return v.Compare(w)
}
