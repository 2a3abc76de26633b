package dockerfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
)

// maxValue bounds a variable, so that one that doubles itself cannot use up memory.
const maxValue = 4096

// outside stands in a value for the part that the repository does not give.
const outside = "\x00"

// platformArgs are set by the builder.
var platformArgs = []string{
	"BUILDPLATFORM", "BUILDOS", "BUILDARCH", "BUILDVARIANT", "TARGETPLATFORM", "TARGETOS", "TARGETARCH", "TARGETVARIANT",
}

// A value is a word after expansion.
type value struct {
	text string
	// missing names a variable that the caller must supply. Its place in text is [outside].
	missing string
	origins []engine.Note
}

// variables are the ARGs in force.
type variables map[string]value

// Get implements shell.EnvGetter.
func (v variables) Get(name string) (string, bool) {
	found, ok := v[name]
	return found.text, ok
}

// Keys implements shell.EnvGetter.
func (v variables) Keys() []string { return slices.Collect(maps.Keys(v)) }

// expand replaces the variables of a word. A default in the word itself, as in ${TAG:-1}, counts.
func (v variables) expand(lexer *shell.Lex, word string) value {
	result, err := lexer.ProcessWordWithMatches(word, v)
	if err != nil || len(result.Result) > maxValue {
		return value{text: outside, missing: word}
	}
	expanded := value{text: result.Result}
	for _, name := range slices.Sorted(maps.Keys(result.Matched)) {
		expanded.origins = append(expanded.origins, v[name].origins...)
		if v[name].missing != "" {
			expanded.missing = v[name].missing
		}
	}
	expanded.origins = expanded.origins[:min(len(expanded.origins), maxOrigins)]

	unset := variables{}
	for _, name := range slices.Sorted(maps.Keys(result.Unmatched)) {
		if !strings.Contains(word, "${"+name+":") && !strings.Contains(word, "${"+name+"-") && !strings.Contains(word, "${"+name+"+") {
			unset[name] = value{text: outside, missing: name}
		}
	}
	if len(unset) == 0 {
		return expanded
	}
	for name := range result.Matched {
		unset[name] = v[name]
	}
	return unset.expand(lexer, word)
}

const maxOrigins = 8

// declare applies an ARG instruction. One with no default takes its value from outer.
func (v variables) declare(lexer *shell.Lex, arg Instruction, outer variables) {
	for _, word := range arg.Words {
		name, written, hasDefault := strings.Cut(word.Value, "=")
		if hasDefault {
			declared := v.expand(lexer, written)
			declared.origins = append(declared.origins, engine.Note{Span: word.Span, Message: name + " is set here"})
			v[name] = declared
		} else if inherited, ok := outer[name]; ok {
			v[name] = inherited
		}
	}
}
