package swiftpm

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A program is the tokens of a manifest, with what its names stand for.
type program struct {
	tokens []token
	// constants has the strings that a `let` gives a name. It has the zero text for any other variable.
	constants map[string]model.Text
	// handed has the names of the lists that are given to Package as its dependencies.
	handed map[string]bool
	// rewritten says that a list of dependencies is changed in some other way than by adding to it.
	rewritten bool
}

// A stretch is the tokens from one index up to another.
type stretch struct{ from, to int }

func newProgram(tokens []token) *program {
	p := &program{tokens: tokens, constants: map[string]model.Text{}, handed: map[string]bool{}}
	for i, t := range tokens {
		if t.is("let") || t.is("var") {
			p.declare(i + 1)
		} else if t.kind == word && p.isDependenciesOfPackage(i) {
			p.handed[t.Value] = true
		}
	}
	for i, t := range tokens {
		if t.is("dependencies") || t.kind == word && p.handed[t.Value] {
			next := p.at(i + 1)
			assigned := next.is("=") && !p.at(i-1).is("let") && !p.at(i-1).is("var")
			p.rewritten = p.rewritten || assigned || next.is("[") || next.is(".") && strings.HasPrefix(p.at(i+2).Value, "remove")
		}
	}
	return p
}

// at returns the token at an index, or an empty one.
func (p *program) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{parent: -1}
	}
	return p.tokens[i]
}

// reads reports whether some words and marks, with spaces between, start at an index.
func (p *program) reads(i int, phrase string) bool {
	for part := range strings.SplitSeq(phrase, " ") {
		if !p.at(i).is(part) {
			return false
		}
		i++
	}
	return true
}

// declare takes the declaration of the name at an index.
func (p *program) declare(i int) {
	name, value := p.at(i).Value, i+2
	if p.at(i + 1).is(":") {
		value += 2 // past its type
	}
	_, again := p.constants[name]
	p.constants[name] = model.Text{}
	after := p.at(value + 1)
	if !again && p.at(i-1).is("let") && p.at(value-1).is("=") && p.at(value).kind == literal && (after.kind == word || after.is(";")) {
		p.constants[name] = p.at(value).Text
	}
}

// isDependenciesOfPackage reports whether that argument of Package starts at an index.
func (p *program) isDependenciesOfPackage(i int) bool {
	return p.reads(i-2, "dependencies :") && p.at(p.at(i).parent-1).is("Package") && !p.at(i+1).is("?")
}

// arguments returns those of the call whose parenthesis is at an index, by label. The first without one has the label "".
func (p *program) arguments(open int) map[string]stretch {
	all := map[string]stretch{}
	for from, i, end := open+1, open+1, p.at(open).end; i <= end; i++ {
		if i < end && !p.tokens[i].is(",") {
			i = max(i, p.tokens[i].end)
			continue
		}
		label := ""
		if p.at(from + 1).is(":") {
			label, from = p.at(from).Value, from+2
		}
		if _, seen := all[label]; !seen && from < i {
			all[label] = stretch{from, i}
		}
		from = i + 1
	}
	return all
}

// text returns the string or version that some tokens spell, or the zero text if it is computed.
func (p *program) text(s stretch) model.Text {
	switch first, n := p.at(s.from), s.to-s.from; {
	case n == 1 && first.kind == literal:
		return first.Text
	case n == 1 && first.kind == word:
		return p.constants[first.Value]
	case n == 4 && p.reads(s.from, "Version (") && p.at(s.from+2).kind == literal:
		return p.at(s.from + 2).Text
	case n == 8 && p.reads(s.from, "Version ("):
		numbers := p.at(s.from+2).Value + "." + p.at(s.from+4).Value + "." + p.at(s.from+6).Value
		return model.Text{Value: numbers, Span: first.Span}
	}
	return model.Text{}
}

// surelyListed reports whether the call that some tokens make is always among the package's dependencies.
func (p *program) surelyListed(call stretch) bool {
	before, after := p.at(call.from-1), p.at(call.to)
	if p.rewritten || p.at(call.from).guarded {
		return false
	}
	open := p.at(call.from).parent
	if before.is("(") && after.is(")") {
		return p.reads(open-2, ". append") && p.isList(open-3)
	}
	whole := (before.is("[") || before.is(",")) && (after.is("]") || after.is(","))
	if !whole || !p.at(open).is("[") || p.at(p.at(open).end+1).is(".") {
		return false
	}
	switch {
	case p.at(open - 1).is("+="):
		return p.isList(open - 2)
	case p.reads(open-5, ". append ( contentsOf :"):
		return p.isList(open - 6)
	case p.reads(open-7, ": [ Package . Dependency ] ="):
		return p.isList(open - 8)
	}
	return p.isDependenciesOfPackage(open)
}

// isList reports whether the word at an index names the package's dependencies.
func (p *program) isList(i int) bool {
	return p.reads(i-2, "package . dependencies") || p.handed[p.at(i).Value]
}
