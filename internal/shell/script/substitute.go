package script

import (
	"iter"
	"strings"
)

// Substitute returns a source in which each range that ranges yields is replaced.
func Substitute(source *Source, ranges iter.Seq2[int, int], replacement func(string) string) *Source {
	replaced, from := &Source{}, 0
	for start, end := range ranges {
		replaced.Append(source, from, start)
		replaced.Insert(replacement(source.Text()[start:end]), source.Span(start, end))
		from = end
	}
	if from == 0 {
		return source
	}
	replaced.Append(source, from, len(source.Text()))
	return replaced
}

// Delimited yields the range of each text between two marks, marks included.
func Delimited(text, open, shut string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; ; {
			before, rest, opened := strings.Cut(text[from:], open)
			inside, _, closed := strings.Cut(rest, shut)
			start := from + len(before)
			if from = start + len(open) + len(inside) + len(shut); !opened || !closed || !yield(start, from) {
				return
			}
		}
	}
}
