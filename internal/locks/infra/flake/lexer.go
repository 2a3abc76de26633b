package flake

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A token is as much of Nix's syntax as it takes to find where an expression ends.
type token struct {
	model.Text
	kind tokenKind
}

type tokenKind int

const (
	end tokenKind = iota
	mark
	word
	// literal is a string or bare URL whose value is known, and computed any other string.
	literal
	computed
)

func (t token) is(text string) bool { return (t.kind == mark || t.kind == word) && t.Value == text }

type lexer struct {
	*engine.Reading
	at, depth int
	tooDeep   bool
}

func (l *lexer) token(kind tokenKind, start, stop int) token {
	return token{model.Text{Value: l.Text[start:stop], Span: l.File.Span(start, stop)}, kind}
}

func (l *lexer) next() token {
	l.skipSpace()
	start, rest := l.at, l.Text[l.at:]
	kind := mark
	switch {
	case rest == "" || l.depth > maxDepth:
		l.tooDeep = l.tooDeep || l.depth > maxDepth
		return l.token(end, start, start)
	case rest[0] == '"':
		return l.quoted(`"`)
	case strings.HasPrefix(rest, "''"):
		return l.quoted("''")
	case urlLength(rest) > 0:
		kind, l.at = literal, start+urlLength(rest)
	case rest[0] == '/': // the rest of a path, in which "in" is no keyword
		l.at += run(rest, "/._+-")
	case isLetter(rest[0]) || rest[0] == '_':
		kind, l.at = word, start+run(rest, "_'-")
	default:
		l.at++
	}
	return l.token(kind, start, l.at)
}

func (l *lexer) skipSpace() {
	for {
		rest := strings.TrimLeft(l.Text[l.at:], " \t\r\n")
		l.at = len(l.Text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "#"):
			rest = strings.TrimLeftFunc(rest, func(c rune) bool { return c != '\n' && c != '\r' })
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		default:
			return
		}
		l.at = len(l.Text) - len(rest)
	}
}

// quoted reads a string of either kind.
func (l *lexer) quoted(quote string) token {
	l.at += len(quote)
	start, kind, indented := l.at, literal, len(quote) == 2
	for l.at < len(l.Text) {
		switch rest := l.Text[l.at:]; {
		case indented && strings.HasPrefix(rest, `''\`):
			kind, l.at = computed, l.at+4
		case indented && (strings.HasPrefix(rest, "'''") || strings.HasPrefix(rest, "''$")):
			kind, l.at = computed, l.at+3
		case !indented && rest[0] == '\\', strings.HasPrefix(rest, "$$"):
			kind, l.at = computed, l.at+2
		case strings.HasPrefix(rest, quote):
			if l.at += len(quote); indented {
				kind = computed
			}
			return l.token(kind, start, l.at-len(quote))
		case strings.HasPrefix(rest, "${"):
			kind, l.at = computed, l.at+2
			l.skipInterpolation()
		default:
			l.at++
		}
	}
	l.at = len(l.Text)
	return l.token(end, l.at, l.at)
}

func (l *lexer) skipInterpolation() {
	l.depth++
	for open := 1; open > 0; {
		switch t := l.next(); {
		case t.kind == end:
			l.at = len(l.Text)
			return
		case t.is("{"):
			open++
		case t.is("}"):
			open--
		}
	}
	l.depth--
}

// urlLength returns the length of the unquoted URL that starts text, or 0.
func urlLength(text string) int {
	const longestScheme = 32 // so that a long chain of attributes is not scanned once for each
	scheme := run(text[:min(len(text), longestScheme)], "+-.")
	if !isLetter(text[0]) || !strings.HasPrefix(text[scheme:], ":") {
		return 0
	}
	if rest := run(text[scheme+1:], "%/?:@&=+$,-_.!~*'"); rest > 0 {
		return scheme + 1 + rest
	}
	return 0
}

// run returns how many letters, digits and others start text.
func run(text, others string) int {
	n := 0
	for n < len(text) && (isLetter(text[n]) || '0' <= text[n] && text[n] <= '9' || strings.IndexByte(others, text[n]) >= 0) {
		n++
	}
	return n
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
