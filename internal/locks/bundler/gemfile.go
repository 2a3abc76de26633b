package bundler

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A gemfile is what the literal lines of a Gemfile say.
type gemfile struct {
	file       *engine.File
	gems       []gem
	registries []model.Registry
	// sources are the registries of the `source` lines that always run.
	sources []model.Text
	// gemspec says that it takes in the gemspec beside it.
	gemspec bool
	// open says that it may ask for more gems, through another gemspec or through code.
	open bool
}

// A gem is one call of that name.
type gem struct {
	scope
	name, constraint model.Text
	// options has those whose values are literal strings.
	options map[string]model.Text
	// computed says that its constraint or source is not all literal.
	computed bool
}

// A scope is what the blocks around a gem, and its own options, say about it.
type scope struct {
	// conditional says that the line may not run.
	conditional bool
	// restricted says that the gem is for some platforms only.
	restricted bool
	// plain says that the gem comes from a registry.
	plain bool
	// registry is the one that it is bound to, if any.
	registry model.Text
}

var gemfileParser = &engine.Parser[*gemfile]{Parse: parseGemfile}

func parseGemfile(r *engine.Reading) (*gemfile, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	g := &gemfileReader{gemfile: gemfile{file: r.File}, scopes: []scope{{plain: true}}}
	for tokens := range statements(r.File) {
		r.Statement(tokens[0].Span.Start, tokens[len(tokens)-1].Span.End)
		g.read(tokens)
	}
	if g.confused || len(g.scopes) != 1 {
		g.open, g.sources = true, nil
		for i := range g.gems {
			g.gems[i].conditional = true
		}
	}
	return &g.gemfile, nil
}

type gemfileReader struct {
	gemfile
	scopes []scope
	// confused says that the blocks were not followed, or that `gem` has been redefined.
	confused bool
	// returned says that the rest of the file may not run.
	returned bool
}

func (g *gemfileReader) read(tokens []token) {
	first, current := tokens[0], g.scopes[len(g.scopes)-1]
	current.conditional = current.conditional || g.returned || slices.ContainsFunc(tokens, isCondition)
	inner := current
	if first.kind != word {
		first.Value = ""
	}
	switch first.Value {
	case "gem":
		result, ok := parseGem(tokens[1:], current)
		if g.open = g.open || !ok; ok {
			g.gems = append(g.gems, result)
		}
	case "gemspec":
		g.gemspec, g.open = true, g.open || len(tokens) > 1 || current.conditional
	case "source":
		inner.registry = g.readSource(tokens[1:], current)
	case "group", "install_if":
	case "platform", "platforms":
		inner.restricted = true
	case "git", "github", "path":
		inner.plain = false
	case "ruby", "git_source", "end", "if", "unless", "else", "elsif", "case", "when":
		inner.conditional = true
	default:
		inner.conditional, g.open = true, true
	}
	for i, t := range tokens {
		g.note(t, i > 0 && tokens[i-1].is(word, "def"), i > 0)
		switch {
		case opens(tokens, i):
			g.scopes = append(g.scopes, inner)
		case !closes(tokens, i):
		case len(g.scopes) == 1:
			g.confused = true
		default:
			g.scopes = g.scopes[:len(g.scopes)-1]
		}
	}
}

// note takes from one token what bears on the whole file.
func (g *gemfileReader) note(t token, defined, inside bool) {
	switch {
	case t.kind == lost, defined && t.Value == "gem":
		g.confused = true
	case t.is(word, "return"):
		g.returned = true
	case inside && t.kind == word && (t.Value == "gem" || t.Value == "gemspec" || strings.Contains(t.Value, "eval")):
		g.open = true
	case t.kind == literal && strings.Contains(t.Value, "://"):
		g.registries = append(g.registries, model.Registry{URL: t.Text})
	}
}

func isCondition(t token) bool {
	return t.kind == word && slices.Contains([]string{"if", "unless", "while", "until", "rescue"}, t.Value)
}

// opens reports whether a token starts a block. After an expression, `if` only modifies it.
func opens(tokens []token, i int) bool {
	t := tokens[i]
	if t.is(word, "do") || t.is(mark, "{") {
		return true
	}
	starts := i == 0 || tokens[i-1].kind == mark && strings.Contains("=;(", tokens[i-1].Value)
	return starts && t.kind == word && slices.Contains([]string{"if", "unless", "while", "until", "case", "begin", "def", "class", "module"}, t.Value)
}

func closes(tokens []token, i int) bool {
	return (tokens[i].is(word, "end") || tokens[i].is(mark, "}")) && (i == 0 || !tokens[i-1].is(mark, "."))
}

// readSource returns the registry of a `source` line, if that is literal.
func (g *gemfileReader) readSource(tokens []token, around scope) model.Text {
	arguments := splitArguments(slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.is(word, "do") }))
	if around.conditional || len(arguments) != 1 || len(arguments[0]) != 1 || arguments[0][0].kind != literal {
		return model.Text{}
	}
	g.sources = append(g.sources, arguments[0][0].Text)
	return arguments[0][0].Text
}

// parseGem reads the arguments of a call that asks for a gem. It returns false if the name is computed.
func parseGem(tokens []token, around scope) (gem, bool) {
	if end := slices.IndexFunc(tokens, func(t token) bool { return isCondition(t) || t.is(mark, ";") }); end >= 0 {
		tokens = tokens[:end]
	}
	arguments := splitArguments(tokens)
	if len(arguments) == 0 || len(arguments[0]) != 1 || arguments[0][0].kind != literal {
		return gem{}, false
	}
	result := gem{scope: around, name: arguments[0][0].Text, options: map[string]model.Text{}}
	var constraints []string
	for _, argument := range arguments[1:] {
		switch first := argument[0]; {
		case first.kind == label:
			result.setOption(first.Value, argument[1:])
		case len(argument) == 1 && first.kind == literal && result.labelled():
			// an item in the list of an option
		case len(argument) == 1 && first.kind == literal:
			constraints = append(constraints, first.Value)
			result.constraint.Span = result.constraint.Span.Or(first.Span)
			result.constraint.Span.End = first.Span.End
		case !result.labelled() || first.is(mark, "*"):
			result.computed, result.restricted = true, true // it may hold any option
		}
	}
	result.constraint.Value = strings.Join(constraints, ", ")
	return result, true
}

// splitArguments cuts at every comma and drops brackets, so the items of a list count one by one.
func splitArguments(tokens []token) [][]token {
	arguments := [][]token{nil}
	for _, t := range tokens {
		switch last := len(arguments) - 1; {
		case t.is(mark, ","):
			arguments = append(arguments, nil)
		case t.kind != mark || !strings.Contains(`()[]{}\`, t.Value):
			arguments[last] = append(arguments[last], t)
		}
	}
	return slices.DeleteFunc(arguments, func(argument []token) bool { return argument == nil })
}

func (g *gem) labelled() bool { return len(g.options) > 0 }

func (g *gem) setOption(name string, value []token) {
	known := len(value) == 1 && value[0].kind == literal
	g.options[name] = model.Text{}
	if known {
		g.options[name] = value[0].Text
	}
	switch name {
	case "platform", "platforms":
		g.restricted = true
	case "source":
		g.registry = g.options[name]
	case "require", "group", "groups", "install_if", "force_ruby_platform":
	default: // a source, perhaps one that git_source defines
		g.plain, g.computed = false, g.computed || !known
	}
}
