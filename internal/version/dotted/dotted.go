// Package dotted orders versions that are any number of parts with dots between, as RubyGems does.
// For versions of numbers alone, Composer and Terraform agree with it.
package dotted

import (
	"cmp"
	"slices"
	"strings"
)

// A Version is a series of numbers, without leading zeros, and words. A word marks a prerelease.
type Version []string

// Parse splits a version. It fails for anything else, such as a range.
func Parse(text string) (Version, bool) {
	if text == "" || !isDigit(text[0]) {
		return nil, false
	}
	var v Version
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "-", ".pre."), ".") {
		if part == "" {
			return nil, false
		}
		for part != "" {
			run := leading(part, isDigit)
			if run != "" {
				v = append(v, cmp.Or(strings.TrimLeft(run, "0"), "0"))
			} else if run = leading(part, isLetter); run != "" {
				v = append(v, run)
			} else {
				return nil, false
			}
			part = part[len(run):]
		}
	}
	return v, true
}

func leading(text string, is func(byte) bool) string {
	end := 0
	for end < len(text) && is(text[end]) {
		end++
	}
	return text[:end]
}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isLetter(c byte) bool    { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWord(part string) bool { return isLetter(part[0]) }

// Prerelease reports whether the version holds a word.
func (v Version) Prerelease() bool { return slices.ContainsFunc(v, isWord) }

// split returns the numbers before the first word, and the rest.
func (v Version) split() (release, prerelease Version) {
	if i := slices.IndexFunc(v, isWord); i >= 0 {
		return v[:i], v[i:]
	}
	return v, nil
}

func (v Version) part(i int) string {
	if i < len(v) {
		return v[i]
	}
	return "0"
}

// Compare orders two versions. Missing parts count as zero, and a word comes before any number.
func (v Version) Compare(w Version) int {
	vRelease, vRest := v.split()
	wRelease, wRest := w.split()
	return cmp.Or(compareParts(vRelease, wRelease), compareParts(vRest, wRest))
}

func compareParts(v, w Version) int {
	for i := range max(len(v), len(w)) {
		switch a, b := v.part(i), w.part(i); {
		case a == b:
		case isWord(a) && isWord(b):
			return cmp.Compare(a, b)
		case isWord(a):
			return -1
		case isWord(b):
			return 1
		default:
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		}
	}
	return 0
}

// HasPrefix reports whether the version starts with the numbers of prefix.
func (v Version) HasPrefix(prefix Version) bool {
	release, _ := v.split()
	return compareParts(release[:min(len(release), len(prefix))], prefix) == 0
}

// Cut splits a term such as ">= 1.2" into its operator, which may be empty, and its version.
func Cut(term string) (operator, version string) {
	term = strings.TrimSpace(term)
	version = strings.TrimLeft(term, "=!<>~^")
	return term[:len(term)-len(version)], strings.TrimSpace(version)
}

// Holds compares the version with a bound. The operator is one of = != < <= > >= ~>, or empty for
// equality; known is false for any other.
func (v Version) Holds(operator string, bound Version) (holds, known bool) {
	switch order := v.Compare(bound); operator {
	case "", "=":
		return order == 0, true
	case "!=":
		return order != 0, true
	case "<":
		return order < 0, true
	case "<=":
		return order <= 0, true
	case ">":
		return order > 0, true
	case ">=":
		return order >= 0, true
	case "~>":
		release, _ := bound.split()
		return order >= 0 && v.HasPrefix(release[:max(len(release)-1, 1)]), true
	}
	return false, false
}

// Violates reports whether a version certainly fails one of the terms, with commas between, of a
// constraint. What cannot be read fails nothing.
func Violates(version, constraint string) bool {
	v, ok := Parse(version)
	if !ok {
		return false
	}
	for term := range strings.SplitSeq(constraint, ",") {
		operator, text := Cut(term)
		if bound, ok := Parse(text); ok {
			if holds, known := v.Holds(operator, bound); known && !holds {
				return true
			}
		}
	}
	return false
}
