package justfile

import (
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

type kind uint8

const (
	mark kind = iota
	name
	literal
	backtick
)

// A token is a mark, a name, or what stands between quotes or backticks.
type token struct {
	model.Text
	kind kind
}

// tokens are what is left of a statement or an expression.
type tokens []token

func (ts tokens) at(i int) token {
	if i < len(ts) {
		return ts[i]
	}
	return token{}
}

// is reports whether a mark or keyword comes next.
func (ts tokens) is(text string) bool { return ts.at(0).kind <= name && ts.at(0).Value == text }

func (ts *tokens) next() token {
	first := ts.at(0)
	*ts = (*ts)[min(1, len(*ts)):]
	return first
}

// take moves past a mark or keyword, if it comes next.
func (ts *tokens) take(text string) bool {
	found := ts.is(text)
	if found {
		ts.next()
	}
	return found
}

// group takes a token or, if that opens a bracket, all up to the one that closes it.
func (ts *tokens) group() tokens {
	all := *ts
	for depth := ts.next().opens(); depth > 0 && len(*ts) > 0; {
		depth += ts.next().opens()
	}
	return all[:len(all)-len(*ts)]
}

// opens returns 1 for an opening bracket, and -1 for a closing one.
func (t token) opens() int {
	switch {
	case t.kind != mark:
	case t.Value == "(" || t.Value == "[" || t.Value == "{":
		return 1
	case t.Value == ")" || t.Value == "]" || t.Value == "}":
		return -1
	}
	return 0
}

// literals returns the strings among the tokens.
func (ts tokens) literals() []string {
	var values []string
	for _, t := range ts {
		if t.kind == literal {
			values = append(values, t.Value)
		}
	}
	return values
}

const maxNesting = 256

// A lexer is a place in a justfile.
type lexer struct {
	*engine.Reading
	offset int
}

func (l *lexer) rest() string { return l.Text[l.offset:] }

// line returns the rest of the line, with its end.
func (l *lexer) line() string {
	if i := strings.IndexByte(l.rest(), '\n'); i >= 0 {
		return l.rest()[:i+1]
	}
	return l.rest()
}

// until reads tokens up to and past an end that stands outside all brackets: that of a line, or "}}".
func (l *lexer) until(end string) (tokens, error) {
	var ts tokens
	start, depth := l.offset, 0
	for rest := l.rest(); rest != ""; rest = l.rest() {
		switch {
		case depth <= 0 && strings.HasPrefix(rest, end):
			l.offset += len(end)
			return ts, nil
		case rest[0] == '\\' && strings.TrimSpace(l.line()) == `\`:
			l.offset += len(l.line())
		case rest[0] == '#':
			l.offset += len(strings.TrimSuffix(l.line(), "\n"))
		case rest[0] <= ' ':
			l.offset++
		default:
			t, err := l.token()
			if err != nil {
				return nil, err
			}
			if ts, depth = append(ts, t), depth+t.opens(); depth > maxNesting {
				return nil, engine.Problemf(t.Span, "brackets nest past the limit of %d levels", maxNesting)
			}
		}
	}
	if depth > 0 || end != "\n" {
		return nil, l.Errorf(start, start, "a bracket that opens on this line is never closed")
	}
	return ts, nil
}

func (l *lexer) token() (token, error) {
	rest, size, of := l.rest(), 1, mark
	switch first := rest[0]; {
	case first == '"' || first == '\'' || first == '`':
		return l.quoted()
	case inName(rune(first)) && first != '-':
		size, of = len(rest)-len(strings.TrimLeftFunc(rest, inName)), name
	case len(rest) > 1 && pairs.Has(rest[:2]):
		size = 2
	}
	l.offset += size
	return token{model.Text{Value: rest[:size], Span: l.File.Span(l.offset-size, l.offset)}, of}, nil
}

func inName(r rune) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_' || r == '-'
}

func (l *lexer) quoted() (token, error) {
	rest := l.rest()
	quote := rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(rest, triple) {
		quote = triple
	}
	for i := len(quote); i < len(rest); i++ {
		if rest[i] == '\\' && quote[0] == '"' {
			i++
		} else if strings.HasPrefix(rest[i:], quote) {
			t := token{model.Text{Value: rest[len(quote):i], Span: l.File.Span(l.offset+len(quote), l.offset+i)}, literal}
			if l.offset += i + len(quote); quote[0] == '`' {
				t.kind = backtick
			} else if unescaped, err := strconv.Unquote(`"` + t.Value + `"`); quote[0] == '"' && err == nil {
				t.Value = unescaped
			}
			return t, nil
		}
	}
	return token{}, l.Errorf(l.offset, l.offset+len(quote), "this quotation is never closed")
}
