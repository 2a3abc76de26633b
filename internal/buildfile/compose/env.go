package compose

import (
	"regexp"
	"strings"
	"sync"

	"github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// envParser reads the .env file that gives a project's variables.
var envParser = &engine.Parser[expand.Variables]{Parse: func(r *engine.Reading) (expand.Variables, error) {
	variables, lexer := expand.Variables{}, newLexer()
	for line := range format.Lines(r.File) {
		key, value, assigned := line.Cut("=")
		name := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(key.Value), "export "))
		if value = unquote(value.Trim()); assigned && !strings.HasPrefix(name, "#") && value.Value != "" {
			variables[name] = variables.Expand(lexer, value.Value).SetAt(name, value.Span)
		}
	}
	return variables, nil
}}

func unquote(value model.Text) model.Text {
	if strings.HasPrefix(value.Value, `"`) || strings.HasPrefix(value.Value, "'") {
		value, _, _ = value.Slice(1, len(value.Value)).Cut(value.Value[:1])
		return value
	}
	value, _, _ = value.Cut(" #")
	return value.Trim()
}

func newLexer() *shell.Lex {
	lexer := shell.NewLex('\\')
	lexer.SkipProcessQuotes = true
	return lexer
}

// interpolate expands a text with the committed .env beside the file. The environment of this
// process says nothing about the repository, and is never read.
func (f *file) interpolate(s *engine.Snapshot, text string) expand.Value {
	if !strings.Contains(text, "$") {
		return expand.Value{Text: text}
	}
	var variables expand.Variables
	if env := s.Beside(f.File, ".env"); env != nil && s.Listed(env.Path) {
		variables, _ = envParser.Get(s, env)
	}
	return variables.Expand(newLexer(), required().ReplaceAllString(text, "$${$1}"))
}

// required matches ${NAME:?message}, which has the value of ${NAME} or none.
var required = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+):?\?[^}]*\}`) })
