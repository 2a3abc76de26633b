package pip

import (
	"regexp"
	"strings"
	"sync"
)

var (
	variable   = pattern(`\$\{[A-Z0-9_]+\}`)
	credential = pattern(`://[^/\s]*@|[?&][\w-]+=[^&\s]*`)
)

// pattern compiles an expression when it is first needed.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// ExpandVariables replaces each ${NAME} that pip would.
func ExpandVariables(text string, value func(name string) string) string {
	return variable().ReplaceAllStringFunc(text, func(match string) string { return value(strings.Trim(match, "${}")) })
}

// LooseVariable returns the offsets of the first variable that can change more of a text than the
// credentials of a URL, or nil.
func LooseVariable(text string) []int {
	if !strings.Contains(text, "${") {
		return nil
	}
	masked := credential().ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("_", len(s)) })
	return variable().FindStringIndex(masked)
}

// checkVariables reports whether the environment decides what a line asks for.
func (p *parser) checkVariables(l line) bool {
	found := LooseVariable(l.text)
	if found == nil {
		return false
	}
	name := l.slice(found[0], found[1])
	p.misread(name.Span, name.Value, "pip replaces "+name.Value+" from the environment, so the file does not say what is installed",
		"write the value out; keep variables for the credentials of a URL")
	return true
}
