package bundler

import (
	"iter"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A token is a word, a string or a mark of Ruby.
type token struct {
	model.Text
	kind tokenKind
}

type tokenKind int

const (
	mark tokenKind = iota
	word
	// label is "name:" or ":name =>", without its marks.
	label
	symbol
	literal
	// interpolated is a string whose value is not known.
	interpolated
	// lost is a string that does not end on its line, or the start of a here document.
	lost
)

func (t token) is(kind tokenKind, value string) bool { return t.kind == kind && t.Value == value }

// statements yields the tokens of each line, together with the lines that continue it.
func statements(f *engine.File) iter.Seq[[]token] {
	return func(yield func([]token) bool) {
		var tokens []token
		commented := false
		for line := range format.Lines(f) {
			switch {
			case line.Value == "__END__":
				return
			case commented || strings.HasPrefix(line.Value, "=begin"):
				commented = !strings.HasPrefix(line.Value, "=end")
				continue
			}
			tokens = appendTokens(tokens, line)
			if len(tokens) == 0 || continues(tokens[len(tokens)-1]) {
				continue
			}
			if !yield(tokens) {
				return
			}
			tokens = nil
		}
		if tokens != nil {
			yield(tokens)
		}
	}
}

func continues(last token) bool {
	return last.kind == label || last.kind == mark && strings.Contains(`,\([&=?:`, last.Value) ||
		last.is(word, "and") || last.is(word, "or") || last.is(mark, "||")
}

func appendTokens(tokens []token, line model.Text) []token {
	text := line.Value
	add := func(kind tokenKind, start, end int) {
		span := line.Span.File.Span(line.Span.Start+start, line.Span.Start+end)
		tokens = append(tokens, token{model.Text{Value: text[start:end], Span: span}, kind})
	}
	for i := 0; i < len(text) && text[i] != '#'; {
		start, rest := i, text[i:]
		switch c := text[i]; {
		case c == ' ' || c == '\t':
			i++
		case c == '"' || c == '\'':
			kind, length := scanString(rest)
			i += length
			add(kind, start+1, max(i-1, start+1))
		case isWordByte(c):
			i += wordLength(rest)
			if strings.HasPrefix(text[i:], ":") && !strings.HasPrefix(text[i:], "::") {
				add(label, start, i)
				i++
			} else {
				add(word, start, i)
			}
		case c == ':' && wordLength(rest[1:]) > 0:
			i += 1 + wordLength(rest[1:])
			add(symbol, start+1, i)
		case strings.HasPrefix(rest, "=>") && len(tokens) > 0:
			tokens[len(tokens)-1].kind = label
			i += 2
		case strings.HasPrefix(rest, "<<") && !strings.HasPrefix(rest, "<< "):
			i += 2
			add(lost, start, i)
		case strings.HasPrefix(rest, "||"):
			i += 2
			add(mark, start, i)
		default:
			i++
			add(mark, start, i)
		}
	}
	return tokens
}

// scanString returns the kind and length of the string that starts text.
func scanString(text string) (tokenKind, int) {
	kind, depth := literal, 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			kind = interpolated
			i++
		case text[0] == '"' && strings.HasPrefix(text[i:], "#{"):
			kind = interpolated
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == text[0] && depth == 0:
			return kind, i + 1
		}
	}
	return lost, len(text)
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func wordLength(text string) int {
	n := 0
	for n < len(text) && (isWordByte(text[n]) || n > 0 && text[n] == '?') {
		n++
	}
	return n
}
