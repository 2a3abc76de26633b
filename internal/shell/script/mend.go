package script

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// The parser refuses some text that bash runs. This file rewrites such text into text that runs the same commands.

// maxMends bounds how often one text is parsed again.
const maxMends = 32

// An edit replaces a range of a text.
type edit struct {
	start, end int
	text       string
}

// with returns the source after an edit.
func (s *Source) with(e edit) *Source {
	edited := &Source{}
	edited.Append(s, 0, e.start)
	edited.Insert(e.text, s.Span(e.start, e.end))
	edited.Append(s, e.end, len(s.Text()))
	return edited
}

// asUTF8 puts a ? for each byte that is no part of a character. To a shell such a byte is a letter like any other.
func asUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	valid := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			valid[i] = '?'
		}
	}
	return string(valid)
}

// explain returns the place and the reason of an error of the parser.
func explain(err error) (offset int, reason string) {
	if located, ok := errors.AsType[syntax.ParseError](err); ok {
		return int(located.Pos.Offset()), located.Text
	}
	if located, ok := errors.AsType[syntax.LangError](err); ok {
		return int(located.Pos.Offset()), located.Feature + " are no part of bash"
	}
	return 0, err.Error()
}

// mend returns the edit that takes the parser past an error, if bash gets past it too.
func mend(text string, at int, before []*syntax.Stmt) (edit, bool) {
	if i := slices.IndexFunc(before, exits); i >= 0 && int(before[i].End().Offset()) < at {
		return edit{int(before[i].End().Offset()), len(text), "\n"}, true // bash reads no further
	}
	const reach = 4096 // how far before the error its bracket is looked for
	for open := min(at+1, len(text)-2); open >= max(at-reach, 1)-1; open-- {
		if e, ok := mendBracket(text, open, at); ok && text[e.start:e.end] != e.text {
			return e, true
		}
	}
	return edit{}, false
}

func exits(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" && !stmt.Background
}

// mendBracket looks at the bracket that may start at open, and that the error may lie in.
func mendBracket(text string, open, at int) (edit, bool) {
	// What bash judges only when it comes to it is blanked, unless that would hide a command.
	blank := func(start, end int, with string) (edit, bool) {
		if end < at || end < start {
			return edit{}, false
		}
		inside := text[start:end]
		return edit{start, end, with}, !strings.Contains(inside, "$(") && !strings.ContainsAny(inside, "`\n")
	}
	switch rest := text[open:]; {
	case strings.HasPrefix(rest, "(("):
		shut := closing(text, open+1, ')')
		if shut >= 0 && !strings.HasPrefix(text[shut:], "))") { // no arithmetic, but two subshells
			return edit{open + 1, open + 1, " "}, closing(text, open, ')') >= at
		}
		return blank(open+2, shut, "0")
	case strings.HasPrefix(rest, "${") && !strings.HasPrefix(rest, "${{"): // the latter is a template's
		return blank(open+2, closing(text, open+1, '}'), "expression")
	case rest[0] == '[': // the key of an associative array
		if shut := closing(text, open, ']'); shut >= 0 && (strings.HasPrefix(text[shut:], "]=") || strings.HasPrefix(text[shut:], "]+=")) {
			return blank(open+1, shut, "key")
		}
	}
	return edit{}, false
}

// closing returns the offset of the bracket that shuts the one at open, or -1.
func closing(text string, open int, shut byte) int {
	const reach = 16 << 10
	var quote byte
	for i, depth := open, 0; i < min(len(text), open+reach); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == text[open]:
			depth++
		case c == shut:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
