package ion

import (
	"slices"
	"strings"
	"unicode"
)

// isRange reports whether a version is plainly a range or a moving name. Any scheme of versions is
// legal, so 1.0~rc1, 2.1+x and "3 beta" are not.
func isRange(version string) bool {
	version = strings.ToLower(strings.TrimSpace(version))
	if version == "" || version == "latest" || strings.ContainsAny(version, "*,|<>≤≥") || strings.Contains(version, "..") ||
		strings.Contains(version, "&&") {
		return true
	}
	words := strings.Fields(version)
	for i, word := range words {
		joins := i > 0 && i+1 < len(words) && slices.Contains([]string{"-", "–", "to", "or", "and"}, word) &&
			isNumbered(words[i-1]) && isNumbered(words[i+1])
		if joins || strings.ContainsAny(word[:1], "^~=!") || i == 0 && strings.ContainsAny(word[:1], "[]({") || hasWildcard(word) {
			return true
		}
	}
	return false
}

func isNumbered(word string) bool {
	return strings.IndexFunc(strings.TrimPrefix(word, "v"), unicode.IsDigit) == 0
}

// hasWildcard accepts 1.x and 1.+, where nothing but numbers comes before the wildcard.
func hasWildcard(word string) bool {
	for part := range strings.SplitSeq(strings.TrimPrefix(word, "v"), ".") {
		if part == "x" || part == "+" {
			return true
		} else if strings.Trim(part, "0123456789") != "" {
			return false
		}
	}
	return false
}

// excludes reports whether a constraint is exact, and names another version than the locked one.
// As in Cargo, a bare version is no exact constraint, =1.4 takes any 1.4.N, and build metadata does not count.
func excludes(constraint, locked string) bool {
	wanted, exact := strings.CutPrefix(strings.TrimSpace(constraint), "=")
	wanted = strings.TrimSpace(strings.TrimPrefix(wanted, "="))
	if !exact || isRange(wanted) || isRange(locked) {
		return false
	}
	wanted, _, _ = strings.Cut(wanted, "+")
	locked, _, _ = strings.Cut(locked, "+")
	partial := strings.Count(wanted, ".") < 2 && strings.HasPrefix(locked, wanted+".")
	return locked != wanted && !partial
}
