package format

import (
	"iter"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Lines yields each line of a file without its LF or CRLF.
func Lines(f *engine.File) iter.Seq[model.Text] {
	return func(yield func(model.Text) bool) {
		start := 0
		for line := range strings.Lines(f.Text()) {
			value := strings.TrimRight(line, "\r\n")
			if !yield(model.Text{Value: value, Span: f.Span(start, start+len(value))}) {
				return
			}
			start += len(line)
		}
	}
}
