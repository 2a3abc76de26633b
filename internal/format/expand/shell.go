package expand

import (
	"maps"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"
)

// Variables are those in force where Dockerfiles and compose files expand $NAME and ${NAME:-default}.
type Variables map[string]Value

// Get implements shell.EnvGetter.
func (v Variables) Get(name string) (string, bool) {
	found, ok := v[name]
	return found.Text, ok
}

// Keys implements shell.EnvGetter.
func (v Variables) Keys() []string { return slices.Collect(maps.Keys(v)) }

// Expand replaces the variables of a word. A default in the word itself, as in ${TAG:-1}, counts.
func (v Variables) Expand(lexer *shell.Lex, word string) Value {
	if len(word) > maxValue {
		return Missing(tooLong)
	}
	// The lexer would complain on standard error of each byte that is not UTF-8.
	result, err := lexer.ProcessWordWithMatches(strings.ToValidUTF8(word, "\uFFFD"), v)
	if err != nil {
		return Missing(word)
	}
	if len(result.Result) > maxValue {
		return Missing(tooLong)
	}
	unset := Variables{}
	for name := range result.Unmatched {
		if !hasAlternative(word, name) {
			unset[name] = Missing(name)
		}
	}
	if len(unset) > 0 {
		for name := range result.Matched {
			unset[name] = v[name]
		}
		return unset.Expand(lexer, word)
	}
	expanded := Value{Text: result.Result}
	for _, name := range slices.Sorted(maps.Keys(result.Matched)) {
		expanded.draw(v[name])
	}
	return expanded
}

// hasAlternative reports whether a word says what to use when a variable is not set.
func hasAlternative(word, name string) bool {
	return slices.ContainsFunc([]string{":-", "-", ":+", "+"}, func(operator string) bool {
		return strings.Contains(word, "${"+name+operator)
	})
}
