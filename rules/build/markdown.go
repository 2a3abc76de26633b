package build

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// mentionedPaths loads each word of the repository's Markdown that has a slash in it. Change logs
// are left out, since they speak of the past.
var mentionedPaths = &engine.Loader[[]model.Text]{Load: func(s *engine.Snapshot) []model.Text {
	var paths []model.Text
	for _, file := range s.Find(isCurrentMarkdown) {
		found, _ := pathWords.Get(s, file)
		paths = append(paths, found...)
	}
	return paths
}}

func isCurrentMarkdown(name string) bool {
	if !strings.HasSuffix(name, ".md") && !strings.HasSuffix(name, ".markdown") {
		return false
	}
	name = strings.ToLower(path.Base(name))
	return !slices.ContainsFunc([]string{"changelog", "changes", "history", "news", "release"}, func(log string) bool {
		return strings.HasPrefix(name, log)
	})
}

var pathWords = &engine.Parser[[]model.Text]{Parse: func(r *engine.Reading) ([]model.Text, error) {
	r.Comments("<!--")
	var words []model.Text
	offset := 0
	for word := range strings.FieldsFuncSeq(r.Text, func(c rune) bool { return strings.ContainsRune(" \t\r\n`'\"()[]|=;", c) }) {
		start := offset + strings.Index(r.Text[offset:], word)
		offset = start + len(word)
		if word = strings.TrimRight(word, ".,:*_!?"); strings.Contains(word, "/") {
			words = append(words, model.Text{Value: word, Span: r.File.Span(start, start+len(word))})
		}
	}
	return words, nil
}}
