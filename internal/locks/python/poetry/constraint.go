package poetry

import (
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

const operators = "^~=!<>"

// parseConstraint translates one of Poetry's constraints into alternatives in PEP 440's terms.
func parseConstraint(text string) (alternatives []pep440.Specifier, obscure bool) {
	text = strings.Trim(text, "() ")
	for alternative := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		var clauses []string
		pending := "" // an operator that a space parts from its version
		for word := range strings.FieldsSeq(strings.ReplaceAll(alternative, ",", " ")) {
			if pending += word; strings.Trim(pending, operators) != "" {
				clauses, pending = append(clauses, translate(pending)), ""
			}
		}
		specifier, err := pep440.ParseSpecifier(strings.Join(clauses, ","))
		if err != nil {
			return nil, true
		}
		alternatives = append(alternatives, specifier)
	}
	return alternatives, false
}

func translate(clause string) string {
	version := strings.TrimLeft(clause, operators)
	operator := clause[:len(clause)-len(version)]
	stem := version
	for strings.HasSuffix(stem, ".*") || strings.HasSuffix(stem, ".x") {
		stem = stem[:len(stem)-2]
	}
	if stem != version {
		version = stem + ".*"
	}
	parts := release(stem)
	switch {
	case stem == "*" || stem == "x":
		return ""
	case operator == "" || operator == "=":
		return "==" + version
	case operator == "==" || operator == "!=":
		return operator + version
	case len(parts) == 0:
		return clause
	case operator == "~", operator == "~=" && len(parts) == 1:
		return between(stem, parts[:min(2, len(parts))])
	case operator == "^":
		significant := 1
		for significant < min(3, len(parts)) && parts[significant-1] == "0" {
			significant++
		}
		return between(stem, parts[:significant])
	}
	public, _, _ := strings.Cut(stem, "+")
	return operator + public
}

// release returns the numbers that a version starts with.
func release(version string) []string {
	version = strings.TrimPrefix(version, "v")
	digits := version[:len(version)-len(strings.TrimLeft(version, "0123456789."))]
	var parts []string
	for part := range strings.SplitSeq(digits, ".") {
		if number, err := strconv.Atoi(part); err == nil {
			parts = append(parts, strconv.Itoa(number))
		}
	}
	return parts
}

// between allows a version and the later ones that start with the same numbers.
func between(version string, prefix []string) string {
	public, _, _ := strings.Cut(version, "+")
	return ">=" + public + ",==" + strings.Join(prefix, ".") + ".*"
}
