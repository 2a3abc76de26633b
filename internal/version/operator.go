package version

import (
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// IsSemVer reports whether a text is one version with three numbers.
func IsSemVer(text string) bool {
	_, err := semver.NPM.Parse(text)
	return err == nil && len(Numbers(text)) == 3 && IsNumeric(text)
}

// IsNumeric reports whether a version has only numbers and dots before its prerelease and build.
func IsNumeric(version string) bool {
	return !slices.ContainsFunc(Numbers(version), func(part string) bool { return part == "" || strings.Trim(part, "0123456789") != "" })
}

// Numbers returns the parts of a version that come before its prerelease and build.
func Numbers(version string) []string {
	return strings.Split(version[:strings.IndexAny(version+"-", "-+")], ".")
}

// CutOperator splits a comparison such as ">= 1.2.0".
func CutOperator(text string) (operator, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeft(text, "<>=!~^")
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// Holds says what an operator makes of the result of [Scheme.Compare]. No operator means equality.
func Holds(operator string, order int) (holds, known bool) {
	switch operator {
	case "", "==":
		return order == 0, true
	case "!=":
		return order != 0, true
	case ">":
		return order > 0, true
	case ">=":
		return order >= 0, true
	case "<":
		return order < 0, true
	case "<=":
		return order <= 0, true
	}
	return false, false
}
