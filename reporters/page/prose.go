package page

import (
	"strings"
	"unicode"
)

// codeSpan keeps a text from forming Markdown. A backtick would end the span, so it is spelled out.
func codeSpan(text string) string {
	if text == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(text, "`", `\x60`) + "`"
}

// prose writes pieces as Markdown. Backslashes would not do: a forge makes links of addresses, @names and #numbers
// after it has read the escapes. It leaves only code alone, so every word but an ordinary one is written as code.
func prose(pieces []piece) string {
	var out, code strings.Builder // spans that touch would run together, so they are joined
	write := func(text string, isCode bool) {
		if isCode {
			code.WriteString(text)
		} else if text != "" {
			out.WriteString(codeSpan(code.String()) + text)
			code.Reset()
		}
	}
	for _, p := range pieces {
		if p.code {
			write(p.text, true)
			continue
		}
		for word := range strings.SplitAfterSeq(p.text, " ") {
			opened := strings.TrimLeft(word, `("`)
			core := strings.TrimRight(opened, `)",.;:?… `)
			closing := opened[len(core):]
			if isNumber(core) && strings.IndexAny(closing, ".)") == 0 && code.Len() == 0 && strings.TrimSpace(out.String()) == "" {
				closing = `\` + closing // it would start a list
			}
			write(word[:len(word)-len(opened)], false)
			write(core, !isWord(core) && !isNumber(core))
			write(closing, false)
		}
	}
	return strings.TrimSpace(out.String() + codeSpan(code.String()))
}

// isWord reports whether a text has only letters, and hyphens or apostrophes after the first.
func isWord(text string) bool {
	return !strings.HasPrefix(text, "-") && !strings.HasSuffix(strings.ToLower(text), "www") &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' })
}

// isNumber reports whether a text is a count or a percentage, and too short to be taken for a commit.
func isNumber(text string) bool {
	digits := strings.TrimSuffix(text, "%")
	return digits != "" && len(digits) < 7 && strings.Trim(digits, "0123456789") == ""
}
