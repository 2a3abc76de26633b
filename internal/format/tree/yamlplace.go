package tree

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// The YAML library gives only the line and column at which a node starts. This file finds offsets and ends.

const (
	quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle
	block  = yaml.LiteralStyle | yaml.FoldedStyle
	spaces = " \t\r\n"
)

// A cursor walks the text as the library counts it. Nodes come in order, so it only moves forward.
type cursor struct {
	line, column int // from 0
	offset       int
}

func (y *yamlReader) offset(line, column int) int {
	c := &y.cursor
	if line-1 < c.line || line-1 == c.line && column-1 < c.column {
		*c = cursor{offset: y.start}
	}
	for c.offset < len(y.Text) && (c.line < line-1 || c.line == line-1 && c.column < column-1) {
		r, size := utf8.DecodeRuneInString(y.Text[c.offset:])
		c.offset += size
		c.column++
		if r == '\n' || r == '\r' && !strings.HasPrefix(y.Text[c.offset:], "\n") || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			c.line, c.column = c.line+1, 0
		}
	}
	return c.offset
}

// extent returns the place of a scalar's content, given where the library says that it starts.
func (y *yamlReader) extent(scalar *yaml.Node, at int) (start, end int) {
	if scalar.Value == "" && scalar.Style&quoted == 0 {
		return at, at
	}
	rest := y.Text[at:]
	for strings.HasPrefix(rest, "&") || strings.HasPrefix(rest, "!") { // an anchor or a tag
		rest = strings.TrimLeft(rest[max(strings.IndexAny(rest, spaces), 1):], spaces)
	}
	switch {
	case scalar.Style&quoted != 0 && rest != "":
		start = len(y.Text) - len(rest) + 1
		return start, start + closingQuote(rest[1:], rest[0])
	case scalar.Style&block != 0:
		rest = strings.TrimLeft(rest[max(strings.IndexAny(rest, "\r\n"), 0):], spaces)
	}
	start = len(y.Text) - len(rest)
	return start, start + foldedLength(rest, scalar.Value)
}

func closingQuote(text string, quote byte) int {
	for i := 0; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i
		}
	}
	return len(text)
}

// foldedLength returns how much of text makes up value, from which it differs only in white space.
func foldedLength(text, value string) int {
	if strings.HasPrefix(text, value) && !strings.HasSuffix(value, "\n") {
		return len(value)
	}
	length := 0
	for i := range len(value) {
		if strings.IndexByte(spaces, value[i]) < 0 {
			length += strings.IndexByte(text[length:], value[i]) + 1
		}
	}
	return length
}
