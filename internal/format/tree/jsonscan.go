package tree

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// jsonKinds has the kind of value that starts with each byte.
var jsonKinds = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '[': List, '{': Map, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number, '5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// peek passes white space and returns the next byte, or 0 at the end.
func (j *jsonReader) peek() byte {
	text := j.text
	for i := j.at; i < len(text); i++ {
		if c := text[i]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			j.at = i
			return c
		}
	}
	j.at = len(text)
	return 0
}

// take passes white space and then c, if that comes next.
func (j *jsonReader) take(c byte) bool {
	if j.peek() != c {
		return false
	}
	j.at++
	return true
}

// word passes one of some texts, if one comes next.
func (j *jsonReader) word(words ...string) bool {
	for _, word := range words {
		if strings.HasPrefix(j.text[j.at:], word) {
			j.at += len(word)
			return true
		}
	}
	return false
}

// scalar passes a value that is neither a list nor a map, and says whether it has escapes.
func (j *jsonReader) scalar(kind Kind) (escaped, ok bool) {
	if kind == String {
		return j.quoted()
	}
	if kind == Number {
		return false, j.number()
	}
	return false, j.word("true", "false", "null")
}

func (j *jsonReader) quoted() (escaped, ok bool) {
	text := j.text
	for i := skipPlain(text, j.at+1); i < len(text); i = skipPlain(text, i+1) {
		switch c := text[i]; {
		case c == '"':
			j.at = i + 1
			return escaped, true
		case c < ' ':
			return false, false
		case c == '\\':
			length := escapeLength(text[i+1:])
			if length == 0 {
				return false, false
			}
			escaped, i = true, i+length
		}
	}
	return false, false
}

// skipPlain goes from i towards the next quote, backslash or control character, and stops on it
// or within the last eight bytes. It tests eight at a time: most of a notebook is long strings.
func skipPlain(text string, i int) int {
	const ones = 0x0101010101010101
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		// Each subtraction sets the top bit of the first ASCII byte that is below what it takes away.
		found := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & (0x80 * ones)
		if found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	return i
}

// escapeLength returns how many bytes after a backslash belong to it, or 0 if they form no escape.
func escapeLength(rest string) int {
	switch {
	case rest != "" && strings.IndexByte(`"\/bfnrt`, rest[0]) >= 0:
		return 1
	case len(rest) >= 5 && rest[0] == 'u' && model.IsHex(rest[1:5]):
		return 5
	}
	return 0
}

func (j *jsonReader) number() bool {
	j.next('-')
	if !j.next('0') && !j.digits() || j.next('.') && !j.digits() {
		return false
	}
	if !j.next('e') && !j.next('E') {
		return true
	}
	j.word("+", "-")
	return j.digits()
}

// next passes c if it is the very next byte.
func (j *jsonReader) next(c byte) bool {
	if j.at == len(j.text) || j.text[j.at] != c {
		return false
	}
	j.at++
	return true
}

func (j *jsonReader) digits() bool {
	start := j.at
	for j.at < len(j.text) && j.text[j.at]-'0' <= 9 {
		j.at++
	}
	return j.at > start
}
