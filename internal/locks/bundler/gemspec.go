package bundler

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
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
	depth, confused := 0, false
	for tokens := range statements(r.File) {
		r.Statement(tokens[0].Span.Start, tokens[len(tokens)-1].Span.End)
		g.read(tokens, depth != 1 || slices.ContainsFunc(tokens, isCondition))
		for i, t := range tokens {
			confused = confused || t.kind == lost
			if opens(tokens, i) {
				depth++
			} else if closes(tokens, i) {
				depth--
			}
		}
	}
	if confused || depth != 0 {
		return &gemspec{file: r.File, open: true}, nil
	}
	return g, nil
}

// read takes a statement of the form SPEC.METHOD ARGUMENTS.
func (g *gemspec) read(tokens []token, conditional bool) {
	// String#freeze changes nothing, and generated gemspecs are full of it.
	for i := len(tokens) - 1; i > 0; i-- {
		if tokens[i].is(word, "freeze") && tokens[i-1].is(mark, ".") {
			tokens, i = slices.Delete(slices.Clone(tokens), i-1, i+1), i-1
		}
	}
	method := ""
	if len(tokens) > 3 && tokens[0].kind == word && tokens[1].is(mark, ".") {
		method = tokens[2].Value
	}
	var assigned model.Text
	if !conditional && len(tokens) == 5 && tokens[3].is(mark, "=") && tokens[4].kind == literal {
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
		g.open = g.open || slices.ContainsFunc(tokens, func(t token) bool {
			return (t.kind == word || t.kind == symbol) && (strings.Contains(t.Value, "dependenc") || strings.Contains(t.Value, "eval"))
		})
	}
}

func (g *gemspec) add(list *[]gem, arguments []token, conditional bool) {
	need, ok := parseGem(arguments, scope{conditional: conditional})
	if g.open = g.open || !ok; ok {
		*list = append(*list, need)
	}
}
