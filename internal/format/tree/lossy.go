package tree

import (
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
)

// LossyYAML is like [YAML], for the tools that take bytes which are not UTF-8 for some letter or
// other, as Node.js and .NET do. Those written in Go, Python and Ruby refuse them.
func LossyYAML(r *engine.Reading) (*Node, error) {
	r.Text = lossy(r.Text)
	return YAML(r)
}

// lossy replaces each byte that is not UTF-8 with one that is, so that no offset moves.
func lossy(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	valid := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError {
			if _, size := utf8.DecodeRuneInString(text[i:]); size == 1 {
				valid[i] = '_'
			}
		}
	}
	return string(valid)
}
