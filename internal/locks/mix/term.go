package mix

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A term is a token of Elixir, or all that stands between a pair of brackets.
type term struct {
	// Text is a token without its colon or quotes, or the opening bracket.
	model.Text
	kind  termKind
	inner terms
}

type termKind uint8

const (
	mark termKind = iota
	word
	atom
	// label is the key of a keyword list, as in "only: :test".
	label
	literal
	// opaque is a string with interpolation, a sigil or a character.
	opaque
	// group is "(", "[", "{", "do" or "fn", with its content.
	group
)

func (t term) is(kind termKind, value string) bool { return t.kind == kind && t.Value == value }

// terms are the parts of an expression, or of several.
type terms []term

// at returns a term, or an empty mark past the end.
func (ts terms) at(i int) term {
	if i < len(ts) {
		return ts[i]
	}
	return term{}
}

// only returns the one term of an expression, if it is of a kind.
func (ts terms) only(kind termKind) (term, bool) {
	if len(ts) == 1 && ts[0].kind == kind {
		return ts[0], true
	}
	return term{}, false
}

// text returns an expression that is a plain string or atom, and nothing for any other.
func (ts terms) text() model.Text {
	if len(ts) == 1 && (ts[0].kind == literal || ts[0].kind == atom) {
		return ts[0].Text
	}
	return model.Text{}
}

// split cuts at a mark, and leaves out what is empty.
func (ts terms) split(separator string) (parts []terms) {
	for len(ts) > 0 {
		end := slices.IndexFunc(ts, func(t term) bool { return t.is(mark, separator) })
		if end < 0 {
			return append(parts, ts)
		}
		if end > 0 {
			parts = append(parts, ts[:end])
		}
		ts = ts[end+1:]
	}
	return parts
}

// elements returns the items of an expression that is one list or tuple.
func (ts terms) elements(bracket string) (items []terms, ok bool) {
	if len(ts) != 1 || !ts[0].is(group, bracket) {
		return nil, false
	}
	return ts[0].inner.split(","), true
}

// keywords returns the values of a keyword list, with or without its brackets, and whether that is all there is.
func keywords(items []terms) (values map[string]terms, whole bool) {
	if len(items) == 1 {
		if inner, ok := items[0].elements("["); ok {
			items = inner
		}
	}
	values, whole = map[string]terms{}, true
	for _, item := range slices.Backward(items) { // the first of a key counts
		if item[0].kind == label {
			values[item[0].Value] = item[1:]
		} else {
			whole = false
		}
	}
	return values, whole
}

func isTrue(value terms) bool { return len(value) == 1 && value[0].is(word, "true") }
