package engine

import (
	"cmp"
	"strings"
)

// Renames maps the earlier paths of files to those that they have today.
// It is meant for lockcheck's own commands, not for rules.
type Renames map[string]string

// Path returns what a file is called today.
func (r Renames) Path(earlier string) string { return cmp.Or(r[earlier], earlier) }

// Reword returns a subject or fact with today's paths in it.
func (r Renames) Reword(text string) string {
	if to, whole := r[text]; whole {
		return to
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		if strings.ContainsAny(word, "./") { // any other word is more likely a package
			words[i] = r.Path(word)
		}
	}
	return strings.Join(words, " ")
}
