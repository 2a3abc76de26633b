package mix

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

const (
	maxDepth = 100
	// maxSize bounds the memory of a file's terms. The largest real locks have some hundred kilobytes.
	maxSize = 4 << 20
)

// A lexer cuts Elixir into terms. After an error it is at the end of the text.
type lexer struct {
	*engine.Reading
	at, depth int
	err       error
}

func lex(r *engine.Reading) (terms, error) {
	if err := cmp.Or(format.Damage(r), format.LoneCR(r)); err != nil {
		return nil, err
	}
	r.Comments("#")
	l := &lexer{Reading: r}
	all := l.until("", 0)
	return all, l.err
}

func (l *lexer) fail(at int, message string, args ...any) {
	if l.err == nil {
		l.err = l.Errorf(at, min(at+1, len(l.Text)), message, args...)
	}
	l.at = len(l.Text)
}

func (l *lexer) term(kind termKind, start, end int) term {
	return term{Text: model.Text{Value: l.Text[start:end], Span: l.File.Span(start, end)}, kind: kind}
}

// until reads terms up to the closer of what was opened at an offset.
func (l *lexer) until(closer string, opened int) (all terms) {
	if l.depth++; l.depth > maxDepth {
		l.fail(opened, "the file is nested more than %d levels deep", maxDepth)
	}
	defer func() { l.depth-- }()
	for l.skipBlanks(); l.at < len(l.Text); l.skipBlanks() {
		t := l.next()
		if t.kind == mark || t.kind == word {
			if t.Value == closer {
				return all
			}
			if t.Value == ")" || t.Value == "]" || t.Value == "}" || t.Value == "end" {
				l.fail(t.Span.Start, "unexpected %q", t.Value)
			} else if end := closerOf(t.Value); end != "" {
				t.kind, t.inner = group, l.until(end, t.Span.Start)
			}
		}
		all = append(all, t)
	}
	if closer != "" {
		l.fail(opened, "no %q closes this", closer)
	}
	return all
}

func closerOf(opener string) string {
	switch opener {
	case "(":
		return ")"
	case "[":
		return "]"
	case "{":
		return "}"
	case "do", "fn":
		return "end"
	}
	return ""
}

func (l *lexer) skipBlanks() {
	for comment := false; l.at < len(l.Text); l.at++ {
		c := l.Text[l.at]
		if comment = c == '#' || comment && c != '\n'; !comment && c > ' ' {
			return
		}
	}
}

func (l *lexer) peek(ahead int) byte {
	if l.at+ahead < len(l.Text) {
		return l.Text[l.at+ahead]
	}
	return 0
}

func (l *lexer) next() term {
	start := l.at
	switch c, second := l.peek(0), l.peek(1); {
	case c == '"' || c == '\'':
		return l.labelled(l.quoted(true))
	case isWordByte(c):
		t := l.word()
		if i := strings.IndexFunc(t.Value, unicode.IsSpace); i >= 0 {
			l.fail(start+i, "Elixir takes no space but the plain one here")
		}
		return l.labelled(t)
	case c == ':' && (second == '"' || isWordByte(second)):
		l.at++
		t := l.next()
		if t.kind != opaque {
			t.kind = atom
		}
		return t
	case c == '~' && isWordByte(second):
		l.at++
		name := l.word().Value
		if l.at < len(l.Text) {
			l.quoted(name[0] >= 'a')
		}
		return l.term(opaque, start, l.at)
	case c == '?':
		if l.at += 2; second == '\\' {
			l.at++
		}
		l.at = min(l.at, len(l.Text))
		return l.term(opaque, start, l.at)
	case c == '+' && second == '+', c == '=' && second == '>', c == ':' && second == ':':
		l.at++
	}
	l.at++
	return l.term(mark, start, l.at)
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// word takes dotted names whole, so that the last word of range.end closes nothing.
func (l *lexer) word() term {
	start := l.at
	for isWordByte(l.peek(0)) || l.peek(0) == '.' && isWordByte(l.peek(1)) {
		l.at++
	}
	if l.peek(0) == '?' || l.peek(0) == '!' {
		l.at++
	}
	return l.term(word, start, l.at)
}

func (l *lexer) labelled(t term) term {
	if l.peek(0) == ':' && l.peek(1) <= ' ' {
		l.at++
		t.kind = label
	}
	return t
}

// quoted reads a string, a here document or the body of a sigil.
func (l *lexer) quoted(interpolates bool) term {
	opened, opener := l.at, l.Text[l.at:l.at+1]
	if triple := strings.Repeat(opener, 3); (opener == `"` || opener == "'") && strings.HasPrefix(l.Text[l.at:], triple) {
		opener = triple
	}
	closer := cmp.Or(closerOf(opener), strings.Replace(opener, "<", ">", 1))
	l.at += len(opener)
	for start, kind := l.at, literal; l.at < len(l.Text); {
		switch rest := l.Text[l.at:]; {
		case strings.HasPrefix(rest, closer):
			l.Literal(start, l.at)
			l.at += len(closer)
			return l.term(kind, start, l.at-len(closer))
		case interpolates && strings.HasPrefix(rest, "#{"):
			l.at += 2
			kind = opaque
			l.until("}", l.at-1)
		case rest[0] == '\\':
			l.at, kind = l.at+2, opaque
		default:
			l.at++
		}
	}
	l.fail(opened, "this string does not end")
	return term{kind: opaque}
}
