package compose

import (
	"maps"
	"path"
	"regexp"
	"slices"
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
		if !assigned || strings.Contains(key.Value, ":") {
			key, value, assigned = line.Cut(":")
		}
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

// maxEnvironments bounds the sets of variables with which one file is read.
const maxEnvironments = 64

// A user is a file that includes another, or extends one of its services.
type user struct {
	file *file
	// include is nil if it extends.
	include *include
}

// environments returns each set of variables with which compose reads a file. There is at least one. They come
// from committed files: the environment of this process says nothing about the repository, and is never read.
func (p *project) environments(f *file) []expand.Variables {
	if known := p.variables[f]; known != nil {
		return known
	}
	own := []expand.Variables{p.envFile(f, ".env")}
	p.variables[f] = own // ends a cycle
	var all []expand.Variables
	for _, u := range p.users[f.File] {
		// A default file that is used from beside or below it is a project by itself too.
		if _, below := model.Within("/"+u.file.Path, path.Join("/", f.Dir())); below && slices.Contains(defaultNames, f.Name()) {
			all = append(all, own...)
		}
		for _, outer := range p.environments(u.file) {
			variables := p.defaults(u)
			maps.Copy(variables, outer)
			all = append(all, variables)
		}
		if len(all) > maxEnvironments {
			p.snapshot.Reject(engine.Problemf(f.Whole(), "the file is used in more than the limit of %d ways", maxEnvironments).Of(engine.Doubtful))
			return own
		}
	}
	if all != nil {
		p.variables[f] = all
	}
	return p.variables[f]
}

// defaults returns the variables that an include adds to those of the including project.
func (p *project) defaults(u user) expand.Variables {
	variables := expand.Variables{}
	if u.include != nil {
		for _, name := range u.include.envFiles {
			maps.Copy(variables, p.envFile(u.file, name))
		}
	}
	return variables
}

func (p *project) envFile(beside *file, name string) expand.Variables {
	env := p.snapshot.Beside(beside.File, name)
	if env == nil || !p.snapshot.Listed(env.Path) {
		return nil
	}
	variables, _ := envParser.Get(p.snapshot, env)
	return variables
}

// values returns what a text of a file comes to in each of its environments. There is at least one value.
func (p *project) values(f *file, text string) []expand.Value {
	if !strings.Contains(text, "$") {
		return []expand.Value{{Text: text}}
	}
	var values []expand.Value
	for _, variables := range p.environments(f) {
		values = append(values, variables.Expand(newLexer(), required().ReplaceAllString(text, "$${$1}")))
	}
	return values
}

// required matches ${NAME:?message}, which has the value of ${NAME} or none.
var required = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+):?\?[^}]*\}`) })
