package bundler

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/ruby"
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
	g := &gemfileReader{gemfile: gemfile{file: r.File}, blocks: ruby.Blocks[scope]{Top: scope{plain: true}}}
	for tokens := range ruby.Statements(r.File) {
		r.Statement(tokens[0].Span.Start, tokens[len(tokens)-1].Span.End)
		g.read(tokens)
	}
	if g.confused || !g.blocks.Balanced() {
		g.open, g.sources = true, nil
		for i := range g.gems {
			g.gems[i].conditional = true
		}
	}
	return &g.gemfile, nil
}

type gemfileReader struct {
	gemfile
	blocks ruby.Blocks[scope]
	// confused says that `gem` has been redefined.
	confused bool
	// returned says that the rest of the file may not run.
	returned bool
}

func (g *gemfileReader) read(tokens []ruby.Token) {
	first, current := tokens[0], g.blocks.Current()
	current.conditional = current.conditional || g.returned || slices.ContainsFunc(tokens, ruby.IsCondition)
	inner := current
	if first.Kind != ruby.Word {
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
		g.note(t, i > 0 && tokens[i-1].Is(ruby.Word, "def"), i > 0)
	}
	g.blocks.Follow(tokens, inner)
}

// note takes from one token what bears on the whole file.
func (g *gemfileReader) note(t ruby.Token, defined, inside bool) {
	switch {
	case defined && t.Value == "gem":
		g.confused = true
	case t.Is(ruby.Word, "return"):
		g.returned = true
	case inside && t.Kind == ruby.Word && (t.Value == "gem" || t.Value == "gemspec" || strings.Contains(t.Value, "eval")):
		g.open = true
	case t.Kind == ruby.Literal && strings.Contains(t.Value, "://"):
		g.registries = append(g.registries, model.Registry{URL: t.Text})
	}
}

// readSource returns the registry of a `source` line, if that is literal.
func (g *gemfileReader) readSource(tokens []ruby.Token, around scope) model.Text {
	arguments := ruby.Arguments(slices.DeleteFunc(slices.Clone(tokens), func(t ruby.Token) bool { return t.Is(ruby.Word, "do") }))
	if around.conditional || len(arguments) != 1 || len(arguments[0]) != 1 || arguments[0][0].Kind != ruby.Literal {
		return model.Text{}
	}
	g.sources = append(g.sources, arguments[0][0].Text)
	return arguments[0][0].Text
}

// parseGem reads the arguments of a call that asks for a gem. It returns false if the name is computed.
func parseGem(tokens []ruby.Token, around scope) (gem, bool) {
	request, ok := ruby.ParseRequest(tokens)
	result := gem{scope: around, name: request.Name, constraint: request.Constraint, options: request.Options, computed: request.Computed}
	result.restricted = result.restricted || request.Computed // it may hold any option
	for name, value := range request.Options {
		switch name {
		case "platform", "platforms":
			result.restricted = true
		case "source":
			result.registry = value
		case "require", "group", "groups", "install_if", "force_ruby_platform":
		default: // a source, perhaps one that git_source defines
			result.plain, result.computed = false, result.computed || value.Span.File == nil
		}
	}
	return result, ok
}
