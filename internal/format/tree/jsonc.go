package tree

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/lockcheck/lockcheck/engine"
)

// JSONC reads JSON that may have comments and trailing commas. Its tools accept bytes that are not UTF-8.
func JSONC(r *engine.Reading) (*Node, error) {
	r.Comments("//")
	if err := cmp.Or(checkNesting(r), roomAhead(r, r.Text, ",", "[", "{", ":")); err != nil {
		return nil, err
	}
	// Standardize blanks without moving a byte. It needs a line end after a last comment.
	plain, err := hujson.Standardize([]byte(lossy(r.Text) + "\n"))
	if err != nil {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // the place is only in the text
		at := min(r.File.Line(line).Start+max(column-1, 0), len(r.Text))
		return nil, (&builder{Reading: r}).explain(r.Errorf(at, at, "invalid JSON: %v", cmp.Or(errors.Unwrap(err), err)))
	}
	return readJSON(r, string(plain[:len(r.Text)]), nil)
}

// checkNesting applies the limit beforehand, because hujson recurses without one.
func checkNesting(r *engine.Reading) error {
	text, depth := r.Text, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			if depth++; depth > maxDepth+1 {
				return (&builder{Reading: r}).room(depth, i)
			}
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i += commentLength(text[i:]) - 1
		}
	}
	return nil
}

// commentLength measures the comment that text starts with.
func commentLength(text string) int {
	closer := "\n"
	if strings.HasPrefix(text, "/*") {
		closer = "*/"
	}
	_, rest, _ := strings.Cut(text[min(2, len(text)):], closer)
	return len(text) - len(rest)
}
