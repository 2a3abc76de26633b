// Package ruby reads what is literal in manifests that are Ruby programs, such as a Gemfile or a Podfile.
package ruby

import (
	"iter"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A Token is a word, a string or a mark of Ruby.
type Token struct {
	model.Text
	Kind Kind
}

// Kind is the sort of a token.
type Kind int

// The kinds of token.
const (
	Mark Kind = iota
	Word
	// Label is "name:" or ":name =>", without its marks.
	Label
	Symbol
	Literal
	// Interpolated is a string whose value is not known.
	Interpolated
	// Lost is a string that does not end on its line, or the start of a here document.
	Lost
)

// Is reports whether the token has a kind and a value.
func (t Token) Is(kind Kind, value string) bool { return t.Kind == kind && t.Value == value }

// Statements yields the tokens of each line, together with the lines that continue it.
func Statements(f *engine.File) iter.Seq[[]Token] {
	return func(yield func([]Token) bool) {
		var tokens []Token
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

func continues(last Token) bool {
	return last.Kind == Label || last.Kind == Mark && strings.Contains(`,\([&=?:`, last.Value) ||
		last.Is(Word, "and") || last.Is(Word, "or") || last.Is(Mark, "||")
}

func appendTokens(tokens []Token, line model.Text) []Token {
	text := line.Value
	add := func(kind Kind, start, end int) {
		span := line.Span.File.Span(line.Span.Start+start, line.Span.Start+end)
		tokens = append(tokens, Token{model.Text{Value: text[start:end], Span: span}, kind})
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
				add(Label, start, i)
				i++
			} else {
				add(Word, start, i)
			}
		case c == ':' && wordLength(rest[1:]) > 0:
			i += 1 + wordLength(rest[1:])
			add(Symbol, start+1, i)
		case strings.HasPrefix(rest, "=>") && len(tokens) > 0:
			tokens[len(tokens)-1].Kind = Label
			i += 2
		case strings.HasPrefix(rest, "<<") && !strings.HasPrefix(rest, "<< "):
			i += 2
			add(Lost, start, i)
		case strings.HasPrefix(rest, "||"):
			i += 2
			add(Mark, start, i)
		default:
			i++
			add(Mark, start, i)
		}
	}
	return tokens
}

// scanString returns the kind and length of the string that starts text.
func scanString(text string) (Kind, int) {
	kind, depth := Literal, 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			kind = Interpolated
			i++
		case text[0] == '"' && strings.HasPrefix(text[i:], "#{"):
			kind = Interpolated
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == text[0] && depth == 0:
			return kind, i + 1
		}
	}
	return Lost, len(text)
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
