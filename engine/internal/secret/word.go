package secret

import (
	"strings"
	"unicode"
)

// searchWords finds the suspects in each word of a text.
func searchWords(text string) []suspect {
	var s search
	var before [2]string
	for s.offset < len(text) {
		s.word = firstWord(text[s.offset:])
		if strings.ContainsAny(s.word, "/@?") {
			s.urls()
		}
		if s.word != "" && s.word != `\` {
			s.option(before)
			s.header(before[1])
			before = [2]string{before[1], s.word}
		}
		if strings.HasPrefix(text[s.offset+len(s.word):], "\n") {
			s.headerQuote = ""
		}
		s.offset += len(s.word) + 1
	}
	for _, a := range s.assigned {
		if s.passwords[a.name] {
			s.found = append(s.found, suspect{Secret: a.value})
		}
	}
	return s.found
}

// firstWord returns a text up to where a URL in it would have to end: at white space, or between
// two strings of JSON. Once a word may be a URL, spaces in its quotes and variables belong to it.
func firstWord(text string) string {
	begun, scheme := false, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n':
			return text[:i]
		case ':', '?':
			begun, scheme = true, scheme || strings.HasPrefix(text[i:], "://")
		case '\\':
			if strings.HasPrefix(text[i:], `\ `) {
				i++
			}
		case '$', '{':
			if begun {
				i += max(expressionLength(text[i:])-1, 0)
			}
		case '"', '\'', '`':
			if length := quotedLength(text, i); begun && length > 0 {
				i += length - 1
			} else if strings.HasPrefix(text[i:], `",`) || !scheme && strings.HasPrefix(text[i:], `":`) {
				return text[:i+1]
			}
		}
	}
	return text
}

// longestEnclosed bounds the search for a closing quote or bracket, which keeps the time linear.
const longestEnclosed = 256

func nearby(text string) string { return upTo(text[:min(len(text), longestEnclosed)], "\n") }

// quotedLength measures the quoted password or value that opens at an offset, or returns zero.
func quotedLength(text string, at int) int {
	if at == 0 || text[at-1] != ':' && text[at-1] != '=' {
		return 0
	}
	inside, rest, closed := strings.Cut(nearby(text[at+1:]), text[at:at+1])
	if !closed || !strings.HasPrefix(rest, "@") && (inside == "" || isSeparator(rune(inside[0]))) {
		return 0
	}
	return len(inside) + len(`""`)
}

// expressionLength measures the ${…}, $(…) or {{…}} at the start of a text, or returns zero.
func expressionLength(text string) int {
	if !strings.HasPrefix(text, "${") && !strings.HasPrefix(text, "$(") && !strings.HasPrefix(text, "{{") {
		return 0
	}
	depth := 0
	for i, c := range nearby(text) {
		switch c {
		case '{', '(':
			depth++
		case '}', ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// upTo returns a text up to the first of some characters.
func upTo(text, stops string) string {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i]
	}
	return text
}

// upToOutside is like upTo, but passes over expressions, where the characters mean something else.
func upToOutside(text, stops string) string {
	for i := 0; i < len(text); i += max(expressionLength(text[i:]), 1) {
		if strings.IndexByte(stops, text[i]) >= 0 {
			return text[:i]
		}
	}
	return text
}

const quoting = "\"'\\"

// bare returns a text without quotes and backslashes.
func bare(text string) string { return without(text, quoting) }

func without(text, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return -1
		}
		return r
	}, text)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
func isSeparator(r rune) bool    { return !isAlphanumeric(r) }
func isNumber(text string) bool  { return text != "" && strings.Trim(text, "0123456789") == "" }

// mixed reports whether a text has both letters and digits.
func mixed(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsFunc(text, unicode.IsDigit)
}

// jumbled reports whether a text has a run of some length with digits and letters of both cases,
// which names and hashes in hex do not.
func jumbled(text string, length int) bool {
	for run := range strings.FieldsFuncSeq(text, isSeparator) {
		if len(run) >= length && mixed(run) && strings.ToLower(run) != run && strings.ToUpper(run) != run {
			return true
		}
	}
	return false
}
