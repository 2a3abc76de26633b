package js

import (
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// Satisfies reports whether a version may be in a range. A dist-tag takes any version, and what is
// no version is reported as such.
func Satisfies(version, wanted string) bool {
	if wanted == "" || wanted == "*" || wanted == version || !IsExact(version) {
		return true
	}
	if satisfied, decided := satisfiesPlainly(version, wanted); decided {
		return satisfied
	}
	constraint, err := semver.NPM.ParseConstraint(wanted)
	if err != nil {
		return true
	}
	parsed, err := semver.NPM.Parse(version)
	return err != nil || constraint.MatchVersion(parsed)
}

// IsRange reports whether a text is a range of versions, rather than a tag or an address.
func IsRange(text string) bool {
	_, err := semver.NPM.ParseConstraint(text)
	return err == nil
}

// MayOverlap reports whether two ranges may share a version. It says no only for two plain ranges that do not.
func MayOverlap(a, b string) bool {
	if a == "" || strings.Contains(a+b, "-") {
		return true
	}
	x, errX := semver.NPM.ParseConstraint(a)
	y, errY := semver.NPM.ParseConstraint(b)
	if errX != nil || errY != nil {
		return true
	}
	shared := x.Set()
	return shared.Intersect(y.Set()) != nil || !shared.Empty()
}

// satisfiesPlainly decides ^1.2.3 and ~1.2.3 against a release. Nine in ten edges of a lock are of
// that form, and parsing them in full would take longer than reading the lock.
func satisfiesPlainly(version, wanted string) (satisfied, decided bool) {
	have, rest, ok := triple(version)
	least, tail, plain := triple(wanted[1:])
	if !ok || !plain || rest != "" || tail != "" {
		return false, false
	}
	fixed := 1 // how many leading numbers must be the same
	switch {
	case wanted[0] != '^' && wanted[0] != '~':
		return false, false
	case wanted[0] == '^' && least[0] == 0 && least[1] == 0:
		fixed = 3
	case wanted[0] == '~' || least[0] == 0:
		fixed = 2
	}
	return slices.Equal(have[:fixed], least[:fixed]) && slices.Compare(have[:], least[:]) >= 0, true
}

// triple reads MAJOR.MINOR.PATCH from the start of a text.
func triple(text string) (numbers [3]uint64, rest string, ok bool) {
	for i := range numbers {
		if i > 0 {
			if text, ok = strings.CutPrefix(text, "."); !ok {
				return numbers, "", false
			}
		}
		digits := 0
		for ; digits < len(text) && text[digits]-'0' <= 9; digits++ {
			numbers[i] = numbers[i]*10 + uint64(text[digits]-'0')
		}
		if text = text[digits:]; digits == 0 {
			return numbers, "", false
		}
	}
	return numbers, text, true
}

// IsExact reports whether text is one version, as loosely as npm reads one.
func IsExact(text string) bool {
	_, rest, ok := triple(strings.TrimPrefix(text, "v"))
	return ok && !strings.ContainsAny(rest, " |*<>^~")
}

// SameVersion allows for the spellings that registries took before they checked: 1.02.0rc1 is 1.2.0-rc1.
func SameVersion(a, b string) bool {
	a, _, _ = strings.Cut(strings.TrimPrefix(a, "v"), "+")
	b, _, _ = strings.Cut(strings.TrimPrefix(b, "v"), "+")
	x, xRest, _ := triple(a)
	y, yRest, _ := triple(b)
	return x == y && strings.EqualFold(strings.TrimPrefix(xRest, "-"), strings.TrimPrefix(yRest, "-"))
}
