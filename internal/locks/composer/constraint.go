package composer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/version/dotted"
)

// violates reports whether a stable version certainly fails a constraint. Branches, prereleases and
// aliases fail nothing: the content hash still shows whether the manifest has changed.
func violates(version, constraint string) bool {
	v, ok := stable(version)
	if !ok || strings.Contains(constraint, " as ") {
		return false
	}
	alternatives := strings.FieldsFunc(constraint, func(c rune) bool { return c == '|' })
	for _, alternative := range alternatives {
		if !slices.ContainsFunc(terms(alternative), func(term string) bool { return fails(v, term) }) {
			return false
		}
	}
	return len(alternatives) > 0
}

func stable(text string) (dotted.Version, bool) {
	v, ok := dotted.Parse(strings.TrimLeft(text, "vV"))
	return v, ok && !v.Prerelease()
}

// terms splits a conjunction, in which an operator may stand apart from its version.
func terms(conjunction string) []string {
	words := strings.Fields(strings.ReplaceAll(conjunction, ",", " "))
	if len(words) == 3 && words[1] == "-" {
		return []string{">=" + words[0], "<=" + words[2] + ".*"}
	}
	if slices.Contains(words, "-") {
		return nil
	}
	var all []string
	for i := 0; i < len(words); i++ {
		term := words[i]
		if _, version := dotted.Cut(term); version == "" && i+1 < len(words) {
			i++
			term += words[i]
		}
		all = append(all, term)
	}
	return all
}

func fails(v dotted.Version, term string) bool {
	term, _, _ = strings.Cut(term, "@") // the stability
	operator, text := dotted.Cut(term)
	prefix := strings.TrimRight(text, ".*xX")
	bound, ok := stable(prefix)
	switch {
	case !ok:
		return false
	case prefix != text && operator == "<=":
		return v.Compare(bound) > 0 && !v.HasPrefix(bound)
	case prefix != text:
		return operator == "" && !v.HasPrefix(bound)
	case operator == "^":
		fixed := slices.IndexFunc(bound, func(part string) bool { return part != "0" }) + 1
		if fixed == 0 {
			fixed = len(bound)
		}
		return v.Compare(bound) < 0 || !v.HasPrefix(bound[:fixed])
	case operator == "~":
		operator = "~>"
	case operator == "==":
		operator = "="
	case operator == "<>":
		operator = "!="
	}
	holds, known := v.Holds(operator, bound)
	return known && !holds
}
