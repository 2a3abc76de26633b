package flake

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// An attribute is a name in flake.nix with what is assigned to it, or below it.
type attribute struct {
	name model.Text
	// value is set for a literal string.
	value    model.Text
	children []*attribute
	named    map[string]*attribute
	// opaque says that something is assigned to it that is neither a literal nor a plain set.
	opaque bool
}

// get follows names. Like the other look-ups, it accepts nil.
func (a *attribute) get(name string) *attribute {
	if a == nil {
		return nil
	}
	return a.named[name]
}

func (a *attribute) all() []*attribute {
	if a == nil {
		return nil
	}
	return a.children
}

func (a *attribute) text(name string) model.Text {
	if child := a.get(name); child != nil {
		return child.value
	}
	return model.Text{}
}

// add returns the child of a name, which may be assigned to piece by piece.
func (a *attribute) add(name model.Text) *attribute {
	child := a.named[name.Value]
	if child == nil {
		if a.named == nil {
			a.named = map[string]*attribute{}
		}
		child = &attribute{name: name}
		a.children, a.named[name.Value] = append(a.children, child), child
	}
	return child
}

// nixParser gives the inputs of a flake. Nix demands that they be literal, so nothing need be evaluated.
var nixParser = &engine.Parser[*attribute]{Parse: parseNix}

func parseNix(r *engine.Reading) (*attribute, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	p := &parser{lexer: lexer{Reading: r}}
	p.advance()
	top := &attribute{}
	whole := p.set(top) && p.current.kind == end
	if p.tooDeep {
		return nil, engine.Problemf(p.current.Span, "nesting goes deeper than the limit of %d levels", maxDepth)
	}
	if !whole {
		// Only part of the language is known here, so the fault may not be the file's.
		return nil, engine.Problemf(p.current.Span, "the inputs of the flake cannot be read from here on").Of(engine.Doubtful)
	}
	inputs := top.add(model.Text{Value: "inputs"})
	for _, name := range p.formals {
		inputs.add(name)
	}
	return inputs, nil
}

type parser struct {
	lexer
	current token
	// formals are the arguments of outputs, each of which is an input too.
	formals []model.Text
}

func (p *parser) advance() token {
	taken := p.current
	p.current = p.next()
	return taken
}

func (p *parser) accept(text string) bool {
	found := p.current.is(text)
	if found {
		p.advance()
	}
	return found
}

// set reads "{ name = value; ... }" into an attribute.
func (p *parser) set(into *attribute) bool {
	p.depth++
	defer func() { p.depth-- }()
	p.accept("rec")
	if !p.accept("{") {
		return false
	}
	for !p.accept("}") {
		if !p.binding(into) {
			return false
		}
	}
	return true
}

func (p *parser) binding(into *attribute) bool {
	if p.accept("inherit") {
		into.opaque = true
		return p.skipTo(";")
	}
	target := into
	for more := true; more; more = p.accept(".") {
		if p.current.kind != word && p.current.kind != literal {
			return false
		}
		target = target.add(p.advance().Text)
	}
	if !p.accept("=") {
		return false
	}
	switch {
	case p.depth == 1 && target == into.get("outputs"):
		p.readFormals()
	case p.current.is("{") || p.current.is("rec"):
		if !p.set(target) {
			return false
		}
	case p.current.kind == literal:
		target.value = p.advance().Text
	}
	if p.accept(";") {
		return true
	}
	target.value, target.opaque = model.Text{}, true
	return p.skipTo(";")
}

// readFormals reads the pattern of "{ a, b ? 1, ... }:" or "all@{ a }:", if one comes next.
func (p *parser) readFormals() {
	if p.current.kind == word && !p.current.is("let") && !p.current.is("with") {
		if p.advance(); !p.accept("@") {
			return
		}
	}
	if !p.accept("{") {
		return
	}
	for !p.accept("}") && p.current.kind != end {
		if p.current.kind == word {
			p.formals = append(p.formals, p.current.Text)
		}
		if !p.skipTo(",") && !p.current.is("}") {
			return
		}
	}
}

// skipTo passes over an expression and the mark that ends it. It stops at a bracket that it did not open.
func (p *parser) skipTo(terminator string) bool {
	open, clauses := 0, 0
	for t := p.current; t.kind != end; t = p.current {
		switch {
		case t.is("{"), t.is("("), t.is("["), t.is("let"):
			open++
		case t.is("}"), t.is(")"), t.is("]"), t.is("in"):
			if open--; open < 0 {
				return false
			}
		case open > 0:
		case t.is("with"), t.is("assert"):
			clauses++ // each has a semicolon of its own
		case t.is(";") && clauses > 0:
			clauses--
		case t.is(terminator):
			p.advance()
			return true
		}
		p.advance()
	}
	return false
}
