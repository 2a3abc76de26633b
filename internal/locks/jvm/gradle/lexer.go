package gradle

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A token is a word with its dots, the content of a string, or one mark. A line end is the mark ";".
type token struct {
	model.Text
	kind tokenKind
}

type tokenKind uint8

const (
	mark tokenKind = iota
	word
	text
)

func (t token) is(marks string) bool {
	return t.kind == mark && t.Value != "" && strings.Contains(marks, t.Value)
}

// A lexer splits Groovy or Kotlin, which agree in what it needs to know.
type lexer struct {
	*engine.Reading
	at   int
	last token
}

// next returns the zero token at the end of the file.
func (l *lexer) next() token {
	for l.at < len(l.Text) {
		start, rest := l.at, l.Text[l.at:]
		l.at++
		switch c := rest[0]; {
		case c == ' ' || c == '\t':
			continue
		case strings.HasPrefix(rest, "//"):
			l.at = start + lineLength(rest)
			continue
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			l.at = len(l.Text) - len(after)
			continue
		case c == '"' || c == '\'' || c == '/' && l.last.is("(~=,"): // Groovy has patterns between slashes
			l.last = l.quoted(start)
		case inWord(c):
			for l.at < len(l.Text) && (inWord(l.Text[l.at]) || l.Text[l.at] == '.') {
				l.at++
			}
			l.last = token{model.Text{Value: l.Text[start:l.at], Span: l.File.Span(start, l.at)}, word}
		case c == '\n' || c == '\r':
			l.last = token{model.Text{Value: ";", Span: l.File.Span(start, start)}, mark}
		default:
			l.last = token{model.Text{Value: rest[:1], Span: l.File.Span(start, l.at)}, mark}
		}
		return l.last
	}
	return token{}
}

func lineLength(text string) int {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return end
	}
	return len(text)
}

func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// quoted reads a string. Each variable in it comes out as ${NAME}.
func (l *lexer) quoted(start int) token {
	quote := l.Text[start : start+1]
	if long := quote + quote + quote; strings.HasPrefix(l.Text[start:], long) {
		quote = long
	}
	start += len(quote)
	end, depth := start, 0
	for ; end < len(l.Text) && (depth > 0 || !strings.HasPrefix(l.Text[end:], quote)); end++ {
		switch c := l.Text[end]; {
		case c == '\\' && len(quote) == 1:
			end++
		case c == '{' && quote[0] == '"' && (depth > 0 || l.Text[end-1] == '$'):
			depth++
		case c == '"' && depth > 0: // a string in an expression in the string
			end += 1 + max(0, strings.IndexAny(l.Text[end+1:], "\"\n"))
		case c == '}' && depth > 0:
			depth--
		case c == '\n' && len(quote) == 1 && depth == 0: // it was no string after all
			l.at = end
			return token{model.Text{Span: l.File.Span(start, start)}, text}
		}
	}
	end = min(end, len(l.Text))
	l.at = min(end+len(quote), len(l.Text))
	l.Literal(start, end)
	return token{model.Text{Value: braced(l.Text[start:end]), Span: l.File.Span(start, end)}, text}
}

// braced writes each $NAME as ${NAME}.
func braced(content string) string {
	if !strings.Contains(content, "$") {
		return content
	}
	parts := strings.Split(content, "$")
	for i, part := range parts[1:] {
		end := 0
		for end < len(part) && (inWord(part[end]) || part[end] == '.' && end+1 < len(part) && part[end+1] > '9') {
			end++
		}
		if end > 0 {
			parts[i+1] = "{" + part[:end] + "}" + part[end:]
		}
	}
	return strings.Join(parts, "$")
}
