package tox

import (
	"slices"
	"strings"
)

// maxNames bounds the names that one pattern stands for.
const maxNames = 256

// alternatives returns the names of a list such as "py{312,313}-unit, lint".
func alternatives(list string) []string {
	var names []string
	partial := []string{""}
	for list += ","; list != "" && len(names) < maxNames; {
		i := strings.IndexAny(list, "{,")
		if i < 0 {
			break
		}
		choices, literal, mark := "", strings.TrimSpace(list[:i]), list[i]
		if list = list[i+1:]; mark == '{' {
			choices, list, _ = strings.Cut(list, "}")
		}
		var longer []string
		for _, start := range partial {
			for choice := range strings.SplitSeq(choices, ",") {
				if len(longer) < maxNames && len(start) < maxNames {
					longer = append(longer, start+literal+strings.TrimSpace(choice))
				}
			}
		}
		if partial = longer; mark == ',' {
			names, partial = append(names, partial...), []string{""}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// isCondition reports whether the text before a colon names factors, and is not the start of a command.
func isCondition(text string) bool {
	return !strings.ContainsFunc(strings.ReplaceAll(text, ", ", ","), func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("{},!-_.", r)
	})
}

// holds reports whether an environment has the factors that a condition asks for.
func holds(condition, environment string) bool {
	factors := strings.Split(environment, "-")
	return condition == "" || slices.ContainsFunc(alternatives(condition), func(all string) bool {
		return !slices.ContainsFunc(strings.Split(all, "-"), func(factor string) bool {
			name, negated := strings.CutPrefix(factor, "!")
			return slices.Contains(factors, name) == negated
		})
	})
}
