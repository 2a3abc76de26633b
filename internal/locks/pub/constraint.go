package pub

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version"
)

// compare orders versions as SemVer does, except that a build suffix counts: 1.0.0 < 1.0.0+2 < 1.0.0+10.
func compare(a, b string) int {
	a, buildA, _ := strings.Cut(a, "+")
	b, buildB, _ := strings.Cut(b, "+")
	if order := version.SemVer.Compare(a, b); order != 0 {
		return order
	}
	if buildA == "" || buildB == "" {
		return strings.Compare(buildA, buildB)
	}
	return version.SemVer.Compare("0.0.0-"+buildA, "0.0.0-"+buildB) // builds are ordered as prereleases are
}

// allows reports whether a constraint takes a version, and whether it could be read.
func allows(constraint, locked string) (allowed, read bool) {
	if constraint == "any" || !version.IsSemVer(locked) { // which is reported as such
		return true, true
	}
	allowed = true
	for rest := strings.TrimSpace(constraint); rest != ""; {
		operator, after := version.CutOperator(rest)
		end := strings.IndexAny(after, " <>")
		if end < 0 {
			end = len(after)
		}
		bound := after[:end]
		if !version.IsSemVer(bound) {
			return false, false
		}
		holds, known := version.Holds(operator, compare(locked, bound))
		if operator == "^" {
			holds = compare(locked, bound) >= 0 && compatible(version.Numbers(locked), version.Numbers(bound))
		} else if !known {
			return false, false
		}
		allowed, rest = allowed && holds, strings.TrimSpace(after[end:])
	}
	return allowed, true
}

// compatible is the upper end of a caret. Unlike npm's, ^0.0.3 ends at 0.1.0.
func compatible(locked, bound []string) bool {
	return locked[0] == bound[0] && (bound[0] != "0" || slices.Equal(locked[:2], bound[:2]))
}
