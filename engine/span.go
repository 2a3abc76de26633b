package engine

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Span is a range of bytes in a file's text. End is exclusive.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the text that the span covers.
func (s Span) Text() string {
	if s.End == s.Start {
		return ""
	}
	return s.File.Text()[s.Start:s.End]
}

// Or returns s, or fallback if s is the zero span.
func (s Span) Or(fallback Span) Span {
	if s.File == nil {
		return fallback
	}
	return s
}

// A Position is a place as people count it: lines and code points, both from 1.
type Position struct {
	Line, Column int
}

// Position returns the line and column of a byte offset. LF, CRLF and CR each end a line.
func (f *File) Position(offset int) Position {
	if offset == 0 {
		return Position{Line: 1, Column: 1} // also for a file that is too large to read
	}
	index := f.lines()
	line, found := slices.BinarySearch(index.starts, offset)
	if !found {
		line--
	}
	return Position{Line: line + 1, Column: index.runesBetween(index.starts[line], offset) + 1}
}

// Line returns the span of a line, counted from 1, without its line end.
// Past the last line it returns the empty span at the end of the text.
func (f *File) Line(number int) Span {
	index := f.lines()
	end := len(index.text)
	if number > len(index.starts) {
		return f.Span(end, end)
	}
	number = max(number, 1)
	if number < len(index.starts) {
		end = index.starts[number]
	}
	start := index.starts[number-1]
	return f.Span(start, start+len(strings.TrimRight(index.text[start:end], "\r\n")))
}

// runeStride is how often the index counts code points, so that columns stay cheap in a file
// that is one very long line.
const runeStride = 1024

type lineIndex struct {
	text   string
	starts []int // the offset of each line
	runes  []int // runes[i] is the number of code points before offset i*runeStride
}

func newLineIndex(text string) *lineIndex {
	index := &lineIndex{text: text, starts: make([]int, 1, strings.Count(text, "\n")+1), runes: []int{0}}
	for i := range len(text) {
		if text[i] > '\r' {
			continue
		}
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			index.starts = append(index.starts, i+1)
		}
	}
	for i := 0; (i+1)*runeStride <= len(text); i++ {
		index.runes = append(index.runes, index.runes[i]+runeStarts(text[i*runeStride:][:runeStride]))
	}
	return index
}

func (x *lineIndex) runesBetween(start, end int) int {
	before := func(offset int) int {
		block := offset / runeStride
		return x.runes[block] + runeStarts(x.text[block*runeStride:offset])
	}
	return before(end) - before(start)
}

// runeStarts counts code points in a way that gives the same sum wherever the text is cut.
func runeStarts(text string) (n int) {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			n++
		}
	}
	return n
}
