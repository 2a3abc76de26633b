package secret

import (
	"sort"
	"strconv"
	"strings"
)

// deepestEscape is how many layers of escapes are taken off. The limit keeps the time linear.
const deepestEscape = 8

// suspects searches a text as it stands, and again under each layer of escapes. Every layer counts,
// since %2F is part of a password in one URL, and a slash in a URL that is itself escaped.
func suspects(text string, layers int) []suspect {
	found := searchWords(text)
	if layers == 0 {
		return found
	}
	below := peel(text)
	if below.shifts == nil {
		return found
	}
	for _, s := range suspects(below.text, layers-1) {
		s.Start, s.End = below.written(s.Start), below.written(s.End)
		found = append(found, s)
	}
	return found
}

// unescaped returns a text without its escapes.
func unescaped(text string) string {
	for range deepestEscape {
		text = peel(text).text
	}
	return text
}

// A layer is a text with one kind of escapes taken off.
type layer struct {
	text   string
	shifts []shift
}

// A shift is the offset that follows an escape, in the layer and in the text above it.
type shift struct{ plain, written int }

// written turns an offset in the layer into one in the text above it.
func (l layer) written(offset int) int {
	i := sort.Search(len(l.shifts), func(i int) bool { return l.shifts[i].plain > offset })
	if i == 0 {
		return offset
	}
	return l.shifts[i-1].written + offset - l.shifts[i-1].plain
}

// peel takes off the escapes of a file's syntax or, if there are none, those of a URL.
func peel(text string) layer {
	if l := decode(text, "\\`", syntaxEscape); l.shifts != nil {
		return l
	}
	return decode(text, "%", percentEscape)
}

// decode replaces each escape that starts with one of the leaders. read returns what the escape at
// the start of a text stands for, and its length, which is zero if there is none.
func decode(text, leaders string, read func(string) (string, int)) layer {
	var out strings.Builder
	var shifts []shift
	copied := 0
	for i := len(upTo(text, leaders)); i < len(text); i += len(upTo(text[i:], leaders)) {
		plain, length := read(text[i:])
		if length == 0 {
			i++
			continue
		}
		out.WriteString(text[copied:i])
		out.WriteString(plain)
		i += length
		copied, shifts = i, append(shifts, shift{out.Len(), i})
	}
	if shifts == nil {
		return layer{text: text}
	}
	out.WriteString(text[copied:])
	return layer{out.String(), shifts}
}

// syntaxEscape reads what JSON, YAML, TOML and shells write with a backslash, and a continued line.
// A Dockerfile for Windows continues its lines with a backtick.
func syntaxEscape(text string) (string, int) {
	if rest, continued := strings.CutPrefix(strings.TrimPrefix(text[1:], "\r"), "\n"); continued {
		return "", len(text) - len(strings.TrimLeft(rest, " \t"))
	}
	if text[0] != '\\' || len(text) == 1 {
		return "", 0
	}
	if r, _, rest, err := strconv.UnquoteChar(text, 0); err == nil && len(text)-len(rest) > len(`\n`) {
		return character(r), len(text) - len(rest)
	}
	if text[1] == 'n' || text[1] == 't' {
		return " ", 2
	}
	return character(rune(text[1])), 2
}

func percentEscape(text string) (string, int) {
	if len(text) >= len("%2F") {
		if code, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return character(rune(code)), len("%2F")
		}
	}
	return "", 0
}

// character spells an escaped character. One that has no meaning in a URL must not end a word.
func character(r rune) string {
	if r <= ' ' || r > '~' {
		return "_"
	}
	return string(r)
}
