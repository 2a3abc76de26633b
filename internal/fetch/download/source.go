package download

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file traces where the expected hashes of a check come from.

// maxTraced bounds the commands through which one value is traced.
const maxTraced = 64

// A source is where the expected hashes of a check come from.
type source struct {
	// text is all that went into them, as far as it is known.
	text strings.Builder
	// fetched are the downloads that they are taken from, and hashed those whose own hash they are.
	fetched, hashed []*payload
	untraced        bool
	seen            map[*model.Command]bool
	// files are those of the repository whose text it has.
	files     []string
	isOutside *bool
}

// outside reports whether the hashes come from a variable to which the repository gives no value.
func (s *source) outside() bool {
	if s.isOutside == nil { // one check may cover many downloads
		text := s.text.String()
		s.isOutside = new(len(s.fetched) == 0 && strings.Contains(text, "${") && !holdsDigest(text))
	}
	return *s.isOutside
}

func holdsDigest(text string) bool {
	const shortestBase64 = 43 // of SHA-256
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '+' && r != '/' }) {
		if len(word) >= 32 && model.IsHex(word) || len(word) >= shortestBase64 && strings.ContainsFunc(word, unicode.IsUpper) {
			return true
		}
	}
	return false
}

// trace adds what a command reads and is given.
func (t *tracker) trace(s *source, c *model.Command) {
	if s.seen[c] || len(s.seen) > maxTraced {
		return
	}
	if s.seen == nil {
		s.seen = map[*model.Command]bool{}
	}
	s.seen[c] = true
	if p := t.digests[c]; p != nil {
		s.hashed = append(s.hashed, p)
		return
	}
	if p := t.streams[c]; p != nil && p.command == c {
		s.fetched = append(s.fetched, p)
		return
	}
	for _, earlier := range c.Pipe {
		t.trace(s, earlier)
	}
	printsArgs := c.Name == "echo" || c.Name == "printf"
	pattern := ""
	if argv.Set("grep egrep awk sed").Has(c.Name) {
		pattern = argv.Syntax{}.Parse(c.Args).First()
	}
	for _, word := range append([]model.Word{c.Input, c.InputFile}, c.Args...) {
		s.text.WriteString(word.Value + "\n")
		for _, earlier := range word.From {
			t.trace(s, earlier)
		}
		if !printsArgs && c.Name != "test" && c.Name != "[" && word.Value != pattern {
			t.traceFile(s, c, word.Value)
		}
	}
}

// traceFile adds what lies at a path, and reports whether that is known.
func (t *tracker) traceFile(s *source, c *model.Command, name string) bool {
	if name == "" || name[0] == '-' {
		return false
	}
	known := len(s.fetched)
	for p := range t.matches(c, name) {
		s.fetched = append(s.fetched, p)
	}
	if len(s.fetched) > known {
		return true
	}
	writers := t.texts[c.Abs(name)]
	for _, writer := range writers[max(len(writers)-maxTraced, 0):] {
		t.trace(s, writer)
	}
	if found, presence := c.Locate(t.snapshot, name); presence == model.Present && t.snapshot.File(found) != nil {
		if !slices.Contains(s.files, found) {
			s.files = append(s.files, found)
			s.text.WriteString(t.snapshot.File(found).Text())
		}
		return true
	}
	return len(writers) > 0
}
