package format

import (
	"iter"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Lines yields each line of a file without its LF, CRLF or CR.
func Lines(f *engine.File) iter.Seq[model.Text] {
	return func(yield func(model.Text) bool) {
		start := 0
		for ended := range strings.Lines(f.Text()) {
			at := start
			for line := range strings.SplitSeq(strings.TrimRight(ended, "\r\n"), "\r") {
				if !yield(model.Text{Value: line, Span: f.Span(at, at+len(line))}) {
					return
				}
				at += len(line) + 1
			}
			start += len(ended)
		}
	}
}
