package swiftpm

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A token is a word, a string or a mark of Swift.
type token struct {
	model.Text
	kind tokenKind
	// end is, for a bracket that opens, the index of the one that closes it, and parent that of the bracket around the token, or -1.
	end, parent int
	// guarded says that it lies between braces or under an #if, and so may not run.
	guarded bool
}

type tokenKind int

const (
	mark tokenKind = iota
	word
	literal
	// computed is a string whose value is not known.
	computed
)

func (t token) is(value string) bool { return t.kind <= word && t.Value == value }

// maxDepth bounds the nesting of brackets, and of strings within strings.
const maxDepth = 200

// tokenize returns the tokens of a manifest, with its brackets matched.
func tokenize(r *engine.Reading) ([]token, error) {
	var tokens []token
	for i := 0; i < len(r.Text); {
		rest, start := r.Text[i:], i
		kind, length := scan(rest, 0)
		if length == 0 {
			return nil, r.Errorf(i, i+1, "this string or comment does not end")
		}
		i += length
		end := i
		if kind == literal {
			r.Literal(start, end)
			start, end = start+1, end-1
		}
		if rest[0] > ' ' && !strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "/*") {
			tokens = append(tokens, token{Text: model.Text{Value: r.Text[start:end], Span: r.File.Span(start, end)}, kind: kind})
		}
	}
	return tokens, nest(tokens)
}

// scan returns the kind and length of what starts a text. The length is 0 if that does not end.
func scan(text string, depth int) (tokenKind, int) {
	switch unfenced := strings.TrimLeft(text, "#"); {
	case strings.HasPrefix(text, "//"):
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return mark, end
		}
		return mark, len(text)
	case strings.HasPrefix(text, "/*"):
		return mark, commentLength(text)
	case strings.HasPrefix(unfenced, `"`):
		return scanString(text, len(text)-len(unfenced), depth)
	case strings.HasPrefix(text, "..<"), strings.HasPrefix(text, "..."):
		return mark, 3
	case strings.HasPrefix(text, "+="), strings.HasPrefix(text, "=="):
		return mark, 2
	}
	n := 0
	for n < len(text) && (text[n] == '_' || text[n] == '#' || text[n] >= 0x80 || text[n]-'0' <= 9 || text[n]|0x20-'a' < 26) {
		n++
	}
	if n == 0 {
		return mark, 1
	}
	return word, n
}

// commentLength allows for comments within the comment.
func commentLength(text string) int {
	for i, open := 0, 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			open, i = open+1, i+1
		case "*/":
			if open, i = open-1, i+1; open == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// scanString reads a string that has a number of # signs around it.
func scanString(text string, fence, depth int) (tokenKind, int) {
	kind, quote := literal, `"`
	if strings.HasPrefix(text[fence:], `"""`) {
		quote = `"""`
	}
	if fence > 0 || quote != `"` {
		kind = computed
	}
	closing, escape := quote+text[:fence], `\`+text[:fence]
	for i := fence + len(quote); i < len(text) && depth < maxDepth && (text[i] != '\n' || quote != `"`); i++ {
		switch {
		case strings.HasPrefix(text[i:], closing):
			return kind, i + len(closing)
		case strings.HasPrefix(text[i:], escape):
			kind, i = computed, i+len(escape)
			if strings.HasPrefix(text[i:], "(") {
				i += interpolationLength(text[i:], depth+1) - 1
			}
		}
	}
	return kind, 0
}

// interpolationLength measures the code between parentheses. If they do not close, that is all the text.
func interpolationLength(text string, depth int) int {
	for i, open := 0, 0; i < len(text); {
		_, length := scan(text[i:], depth)
		switch {
		case length == 0:
			return len(text)
		case text[i] == '(':
			open++
		case text[i] == ')' && open == 1:
			return i + 1
		case text[i] == ')':
			open--
		}
		i += length
	}
	return len(text)
}

// nest tells each token what lies around it.
func nest(tokens []token) error {
	parent, depth, directives := -1, 0, 0
	for i := range tokens {
		t := &tokens[i]
		t.parent, t.guarded = parent, directives > 0 || parent >= 0 && (tokens[parent].guarded || tokens[parent].is("{"))
		switch {
		case t.is("#if"):
			directives++
		case t.is("#endif"):
			directives--
		case t.kind != mark:
		case strings.Contains("([{", t.Value):
			if parent, depth = i, depth+1; depth > maxDepth {
				return engine.Problemf(t.Span, "brackets are nested more than %d deep", maxDepth)
			}
		case strings.Contains(")]}", t.Value):
			if parent < 0 || !strings.Contains("() [] {}", tokens[parent].Value+t.Value) {
				return engine.Problemf(t.Span, "this %s closes no bracket of its kind", t.Value)
			}
			tokens[parent].end, parent, depth = i, tokens[parent].parent, depth-1
		}
	}
	if parent >= 0 {
		return engine.Problemf(tokens[parent].Span, "this %s is never closed", tokens[parent].Value)
	}
	return nil
}
