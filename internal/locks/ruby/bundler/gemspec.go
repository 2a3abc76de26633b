package bundler

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/ruby"
)

// A gemspec is what the literal lines of such a file say. A name or version that is computed is empty.
type gemspec struct {
	file               *engine.File
	name, version      model.Text
	needs, development []gem
	// open says that it may have more dependencies than these.
	open bool
}

var gemspecParser = &engine.Parser[*gemspec]{Parse: parseGemspec}

func parseGemspec(r *engine.Reading) (*gemspec, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	g := &gemspec{file: r.File}
	var blocks ruby.Blocks[int] // each knows its depth
	for tokens := range ruby.Statements(r.File) {
		r.Statement(tokens[0].Span.Start, tokens[len(tokens)-1].Span.End)
		g.read(tokens, blocks.Current() != 1 || slices.ContainsFunc(tokens, ruby.IsCondition))
		blocks.Follow(tokens, blocks.Current()+1)
	}
	if !blocks.Balanced() {
		return &gemspec{file: r.File, open: true}, nil
	}
	return g, nil
}

// read takes a statement of the form SPEC.METHOD ARGUMENTS.
func (g *gemspec) read(tokens []ruby.Token, conditional bool) {
	// String#freeze changes nothing, and generated gemspecs are full of it.
	for i := len(tokens) - 1; i > 0; i-- {
		if tokens[i].Is(ruby.Word, "freeze") && tokens[i-1].Is(ruby.Mark, ".") {
			tokens, i = slices.Delete(slices.Clone(tokens), i-1, i+1), i-1
		}
	}
	method := ""
	if len(tokens) > 3 && tokens[0].Kind == ruby.Word && tokens[1].Is(ruby.Mark, ".") {
		method = tokens[2].Value
	}
	var assigned model.Text
	if !conditional && len(tokens) == 5 && tokens[3].Is(ruby.Mark, "=") && tokens[4].Kind == ruby.Literal {
		assigned = tokens[4].Text
	}
	switch method {
	case "name":
		g.name = assigned
	case "version":
		g.version = assigned
	case "add_dependency", "add_runtime_dependency":
		g.add(&g.needs, tokens[3:], conditional)
	case "add_development_dependency":
		g.add(&g.development, tokens[3:], conditional)
	default:
		// A method that is handed the specification may add to it too.
		g.open = g.open || slices.ContainsFunc(tokens, func(t ruby.Token) bool {
			return (t.Kind == ruby.Word || t.Kind == ruby.Symbol) && (strings.Contains(t.Value, "dependenc") || strings.Contains(t.Value, "eval"))
		})
	}
}

func (g *gemspec) add(list *[]gem, arguments []ruby.Token, conditional bool) {
	need, ok := parseGem(arguments, scope{conditional: conditional})
	if g.open = g.open || !ok; ok {
		*list = append(*list, need)
	}
}
