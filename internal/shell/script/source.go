// Package script parses shell text, wherever it is written, and leads each part back to its place.
package script

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A Source is the text that a shell is given, made of pieces of a file.
type Source struct {
	text   strings.Builder
	pieces []piece
	// container is what holds the text, and value what [Of] was given.
	container Container
	value     model.Text
	// guessed says that [Of] did not find some word, so that the places of those that are not verbatim may be wrong.
	guessed bool
}

type piece struct {
	offset   int // in the text
	span     engine.Span
	verbatim bool
}

// Verbatim returns the source that is exactly the text of a span.
func Verbatim(at engine.Span) *Source {
	s := &Source{}
	s.Copy(at)
	return s
}

// maxSkip bounds the search for one word, which keeps [Of] linear.
const maxSkip = 1024

// Of returns the source for a value that differs from its span by indentation, folding, quoting or
// expansion. Each word that the span holds as it is gets its own place.
func Of(text model.Text) *Source {
	s, at := &Source{value: text}, text.Span
	for line := range strings.Lines(text.Value) {
		if s.find(line, &at, 0) {
			continue
		}
		for word := range strings.SplitAfterSeq(line, " ") {
			if !s.find(word, &at, maxSkip) {
				s.guessed = true
				s.Insert(word, at.File.Span(at.Start, at.Start+min(len(word), at.End-at.Start)))
			}
		}
	}
	return s
}

// find adds text if it comes next in rest, give or take white space and skip bytes, and moves rest past it.
func (s *Source) find(text string, rest *engine.Span, skip int) bool {
	raw := strings.TrimLeft(rest.Text(), blanks)
	rest.Start = rest.End - len(raw)
	core := strings.Trim(text, blanks)
	i := strings.Index(raw[:min(len(raw), len(core)+skip)], core)
	if i < 0 {
		return false
	}
	lead, start := strings.Index(text, core), rest.Start+i
	s.pieces = append(s.pieces, piece{s.text.Len() + lead, rest.File.Span(start, start+len(core)), true})
	s.text.WriteString(text)
	rest.Start = start + len(core)
	return true
}

// Copy adds the text of a span.
func (s *Source) Copy(at engine.Span) {
	s.pieces = append(s.pieces, piece{s.text.Len(), at, true})
	s.text.WriteString(at.Text())
}

// Insert adds text that stands for what is written at a span, as a value does for its variable.
func (s *Source) Insert(text string, at engine.Span) {
	s.pieces = append(s.pieces, piece{s.text.Len(), at, false})
	s.text.WriteString(text)
}

// Append adds a range of another source, and takes over its container.
func (s *Source) Append(other *Source, start, end int) {
	s.container, s.value, s.guessed = other.container, other.value, other.guessed
	for i := other.pieceAt(start); i < len(other.pieces) && other.pieces[i].offset < end; i++ {
		p := other.pieces[i]
		if p.verbatim {
			p.span.Start = min(p.span.Start+max(start-p.offset, 0), p.span.End)
		}
		p.offset = s.text.Len() + max(p.offset-start, 0)
		s.pieces = append(s.pieces, p)
	}
	s.text.WriteString(other.Text()[start:end])
}

// Text returns what the shell is given.
func (s *Source) Text() string { return s.text.String() }

// Span returns where a range of the text is written.
func (s *Source) Span(start, end int) engine.Span {
	if len(s.pieces) == 0 {
		return engine.Span{}
	}
	first, last := s.pieces[s.pieceAt(start)], s.pieces[s.pieceAt(max(start, end-1))]
	span := first.span
	if first.verbatim {
		span.Start = min(span.Start+max(start-first.offset, 0), span.End)
	}
	if last.span.File == span.File {
		span.End = last.span.End
		if last.verbatim {
			span.End = min(last.span.Start+end-last.offset, span.End)
		}
	}
	span.End = max(span.Start, span.End)
	return span
}

func (s *Source) pieceAt(offset int) int {
	i, _ := slices.BinarySearchFunc(s.pieces, offset+1, func(p piece, offset int) int { return p.offset - offset })
	return max(i-1, 0)
}

// Placeholder returns what stands in a word for a value that the repository does not give.
// A shell reads it as a variable that is not set.
func Placeholder(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, name[:min(len(name), 40)]), "_")
	if name == "" || name[0] <= '9' {
		name = "arg" + name
	}
	return "${" + name + "}"
}
