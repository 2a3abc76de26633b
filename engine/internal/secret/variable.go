package secret

import (
	"regexp"
	"strings"
	"sync"
)

// How shells, make, CI systems and templates name a value.
var (
	// onlyVariables leaves out whatever could carry a literal: a default, a string in an expression,
	// and a name with digits among small letters, which may be a password that starts with a dollar.
	onlyVariables = sync.OnceValue(func() *regexp.Regexp {
		const name = `\$+(env:)?([A-Z0-9_]+|[A-Za-z_]+)|[$#%]*\{(env:)?[\w.]+\}`
		return regexp.MustCompile(`^([-_.:/@,]*(` + name + `|\$+\{\w+(:?[-=+](` + name + `)?|:?\?[^}]*|[#%^,][^}]{0,4})\}` +
			`|\$?\{\{[-\w\s.|&()]*\}\}|\$+\(([A-Z0-9_]+|[-A-Za-z_\s./$<|~{}]*)\)|%\w+%|<[\w-]+>|%s))+$`)
	})
	someVariable = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$[{(]|\{\{|(^|[-_.:/])\$+\w|\$[A-Z_][A-Z0-9_]*\b|^[#%]?\{[\w.:]+\}$|^%\w+%$|^<[\w-]+>$|^\*+$|^%s$|^` + "`")
	})
	// encodedBraces is what a tool makes of ${NAME} when it takes it for part of a URL.
	encodedBraces = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("%24%7B", "${", "%24%7b", "${", "$%7B", "${", "$%7b", "${", "%7B", "{", "%7b", "{", "%7D", "}", "%7d", "}")
	})
)

const variableMarks = "${%<*`"

// isVariable reports whether a value is plainly made of variables, so that it can be shown.
func isVariable(value string) bool {
	if !strings.ContainsAny(value, variableMarks) {
		return false
	}
	value = encodedBraces().Replace(value)
	if !strings.Contains(value, "{{") {
		value = bare(value)
	}
	return onlyVariables().MatchString(strings.Trim(value, quoting))
}

// literal returns a value that is surely written out, or a variable's default that looks like a
// secret. For any other it returns "".
func literal(value string) string {
	if value = bare(value); !strings.ContainsAny(value, variableMarks) {
		return value
	}
	if value = encodedBraces().Replace(value); !someVariable().MatchString(value) {
		return value
	}
	_, fallback, _ := strings.Cut(value, ":-")
	if strings.HasPrefix(value, "${") && !strings.Contains(fallback, "$") && jumbled(fallback, shortestKey) {
		return strings.TrimSuffix(fallback, "}")
	}
	return ""
}
