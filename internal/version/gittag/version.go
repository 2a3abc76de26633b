// Package gittag reads the versions in the names of git tags.
package gittag

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

// A Version is a name such as v4, 4.2.0-rc1 or setup/v4.2.
type Version struct {
	Name string
	// series is what stands before the version, and tells apart the products of one repository.
	series  string
	numbers []int
	suffix  string
}

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\w./-]*?[/-])??v?(\d{1,9}(?:\.\d{1,9})*)([-+.a-z][\w.+-]*)?$`)
})

// Parse reads the version in a name, if it has one.
func Parse(name string) (Version, bool) {
	m := pattern().FindStringSubmatch(name)
	if m == nil {
		return Version{}, false
	}
	v := Version{Name: name, series: m[1], suffix: m[3]}
	for digits := range strings.SplitSeq(m[2], ".") {
		n, _ := strconv.Atoi(digits) // the pattern admits only what fits
		v.numbers = append(v.numbers, n)
	}
	return v, true
}

// Covers reports whether other is v or one of its releases, as v4.2.0 is of v4.
func (v Version) Covers(other Version) bool {
	return len(other.numbers) >= len(v.numbers) && slices.Equal(other.numbers[:len(v.numbers)], v.numbers) &&
		(v.suffix == "" || v.suffix == other.suffix)
}

// After reports whether v is later than other and all of other's releases.
func (v Version) After(other Version) bool {
	n := min(len(v.numbers), len(other.numbers))
	return slices.Compare(v.numbers[:n], other.numbers[:n]) > 0
}

// Beside returns the tags on a commit that are of the same series as v, the most specific first.
func (v Version) Beside(refs engine.Refs, commit string) []Version {
	series := v.series
	if series == "release/" || series == "releases/" { // a branch, whose tags are plain
		series = ""
	}
	var found []Version
	for full, ref := range refs {
		if name, isTag := strings.CutPrefix(full, "refs/tags/"); isTag && ref.Is(commit) {
			if other, ok := Parse(name); ok && (other.series == series || other.series == v.series) {
				found = append(found, other)
			}
		}
	}
	slices.SortFunc(found, func(a, b Version) int {
		return cmp.Or(cmp.Compare(len(b.numbers), len(a.numbers)), cmp.Compare(len(a.suffix), len(b.suffix)),
			slices.Compare(b.numbers, a.numbers), cmp.Compare(b.Name, a.Name))
	})
	return found
}

// MostSpecific returns the tag on a commit that says most exactly which release of name it is, or else name.
func MostSpecific(refs engine.Refs, name, commit string) string {
	if v, ok := Parse(name); ok {
		for _, other := range v.Beside(refs, commit) {
			if v.Covers(other) && len(other.numbers) > len(v.numbers) {
				return other.Name
			}
		}
	}
	return name
}
