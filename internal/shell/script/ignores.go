package script

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
)

const ignoreMarker = "lockcheck:ignore"

// commentsOf returns the comments of a text, in order.
func commentsOf(file *syntax.File) []*syntax.Comment {
	var comments []*syntax.Comment
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			comments = append(comments, new(*comment))
		}
		return true
	})
	slices.SortFunc(comments, func(a, b *syntax.Comment) int { return cmp.Compare(a.Hash.Offset(), b.Hash.Offset()) })
	return comments
}

// Ignores tells the engine how far an inline ignore reaches in a file that holds shell text: over a
// line and those that continue it.
func Ignores(r *engine.Reading) {
	if !strings.Contains(r.Text, ignoreMarker) {
		return
	}
	r.Comments("#")
	start, offset := -1, 0
	for line := range strings.Lines(r.Text) {
		if code, _, _ := strings.Cut(strings.TrimSpace(line), " #"); code != "" && code[0] != '#' {
			if start < 0 {
				start = offset
			}
			if !continues(strings.TrimSpace(code)) {
				r.Statement(start, offset+len(strings.TrimRight(line, "\r\n")))
				start = -1
			}
		}
		offset += len(line)
	}
}

func continues(line string) bool {
	opensYAMLBlock := strings.HasSuffix(line, ": |") || line == "- |"
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "&&") || strings.HasSuffix(line, "|") && !opensYAMLBlock
}
