package tree

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Written returns the range of a JSON value with a string's quotes, which is what an edit replaces.
func (n *Node) Written() (start, end int) {
	if n.kind == String {
		return int(n.start) - 1, int(n.end) + 1
	}
	return int(n.start), int(n.end)
}

// Lossy reports whether a JSON string has no exact form in UTF-8: it holds stray bytes, or half of
// a surrogate pair.
func (n *Node) Lossy() bool {
	if !strings.ContainsRune(n.Value(), utf8.RuneError) {
		return false
	}
	start, end := n.Written()
	_, err := jsontext.AppendUnquote(nil, n.store.file.Text()[start:end])
	return err != nil
}

// HoldsStrings reports whether a JSON value is a list of nothing but strings. It looks at the
// text, so it also serves for a member that [JSONSkipping] skipped.
func (n *Node) HoldsStrings() bool {
	if n.Kind() != List {
		return false
	}
	for rest := n.Span().Text()[1:]; ; {
		if rest = strings.TrimLeft(rest, ", \t\r\n"); rest[0] != '"' {
			return rest[0] == ']'
		}
		rest = afterString(rest[1:])
	}
}

// afterString returns what follows the closing quote of a string that has been opened.
func afterString(text string) string {
	for {
		part, rest, _ := strings.Cut(text, `"`)
		if backslashes := len(part) - len(strings.TrimRight(part, `\`)); backslashes%2 == 0 {
			return rest
		}
		text = rest
	}
}
