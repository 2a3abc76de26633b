package pin

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// claims are the spans of each file that edits take, in order.
type claims map[*engine.File][]engine.Span

func (c claims) add(fix *engine.Fix) {
	for _, e := range fix.Edits {
		i, _ := slices.BinarySearchFunc(c[e.Span.File], e.Span, compareSpans)
		c[e.Span.File] = slices.Insert(c[e.Span.File], i, e.Span)
	}
}

// overlap reports whether a fix overlaps or touches a claim. Edits that touch cannot be told apart when they are read back.
func (c claims) overlap(fix *engine.Fix) bool {
	return slices.ContainsFunc(fix.Edits, func(e engine.Edit) bool {
		spans := c[e.Span.File]
		i, _ := slices.BinarySearchFunc(spans, e.Span, compareSpans)
		return i > 0 && spans[i-1].End >= e.Span.Start || i < len(spans) && spans[i].Start <= e.Span.End
	})
}
