package pip

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A line is what pip parses in one go: physical lines joined at their backslashes.
type line struct {
	file   *engine.File
	text   string
	pieces []piece
}

// A piece is where one physical line starts, in the joined text and in the file.
type piece struct{ joined, stored int }

// slice returns part of the line with its place in the file.
func (l line) slice(start, end int) model.Text {
	at := l.stored(start)
	if end == start {
		return model.Text{Span: l.file.Span(at, at)}
	}
	return model.Text{Value: l.text[start:end], Span: l.file.Span(at, l.stored(end-1)+1)}
}

func (l line) stored(joined int) int {
	next, _ := slices.BinarySearchFunc(l.pieces, joined+1, func(p piece, offset int) int { return cmp.Compare(p.joined, offset) })
	return l.pieces[next-1].stored + joined - l.pieces[next-1].joined
}

// lines yields each joined line that holds more than a comment.
func (p *parser) lines(yield func(line) bool) {
	var joined bytes.Buffer // keeps its room from line to line
	var pieces []piece
	for start, text := range p.physicalLines() {
		last := start+len(text) == len(p.Text)
		if strings.HasPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), "#") {
			joined.WriteByte(' ') // so that it stays a comment after a backslash
			pieces = append(pieces, piece{joined.Len(), start})
			joined.WriteString(text)
		} else {
			pieces = append(pieces, piece{joined.Len(), start})
			joined.WriteString(strings.TrimRight(text, `\`))
			if strings.HasSuffix(text, `\`) && !last {
				continue
			}
		}
		pieces[0] = piece{0, pieces[0].stored - pieces[0].joined}
		l := p.withoutComment(line{p.File, joined.String(), pieces})
		if strings.TrimSpace(l.text) != "" {
			p.Statement(pieces[0].stored, start+len(text))
			if !yield(l) {
				return
			}
		}
		joined.Reset()
		pieces = pieces[:0]
	}
}

func (p *parser) withoutComment(l line) line {
	for i := 0; ; i++ {
		next := strings.IndexByte(l.text[i:], '#')
		if next < 0 {
			return l
		}
		i += next
		if before, _ := utf8.DecodeLastRuneInString(l.text[:i]); i > 0 && !unicode.IsSpace(before) {
			continue
		}
		comment := l.slice(i, len(l.text))
		p.file.Comments = append(p.file.Comments, comment)
		if j := slices.IndexFunc(l.pieces, func(p piece) bool { return p.joined > i }); j >= 0 {
			if swallowed := strings.TrimSpace(l.text[l.pieces[j].joined:]); swallowed != "" && swallowed[0] != '#' {
				p.misread(l.slice(i, l.pieces[j].joined).Span, "continued comment",
					"this comment ends in a backslash, so pip takes the next line as part of it", "move the comment to a line of its own, above the requirement")
			}
		}
		l.text = l.text[:i]
		return l
	}
}

// physicalLines yields each line and its offset, split wherever Python splits lines.
func (p *parser) physicalLines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		hasLF := strings.Contains(p.Text, "\n")
		for start, number := 0, 1; ; number++ {
			length, ending := lineEnd(p.Text[start:])
			end := start + length
			if ending != "" && ending != "\n" && ending != "\r\n" && (ending != "\r" || hasLF) {
				p.misread(p.File.Span(end, end+len(ending)), "line end",
					fmt.Sprintf("pip starts a new line at %+q, which editors and diffs do not", ending), "remove the character, or use an ordinary line end")
			}
			if number <= 2 {
				p.checkCoding(start, end)
			}
			if !yield(start, p.Text[start:end]) || ending == "" {
				return
			}
			start = end + len(ending)
		}
	}
}

func lineEnd(text string) (length int, ending string) {
	for i := range len(text) {
		if c := text[i]; c >= ' ' && c < utf8.RuneSelf {
			continue
		}
		switch r, _ := utf8.DecodeRuneInString(text[i:]); r {
		case '\r':
			if strings.HasPrefix(text[i:], "\r\n") {
				return i, "\r\n"
			}
			return i, "\r"
		case '\n', '\v', '\f', '\x1c', '\x1d', '\x1e', '\u0085', '\u2028', '\u2029':
			return i, string(r)
		}
	}
	return len(text), ""
}

var codingComment = pattern(`^#.*?coding[:=]\s*([-\w.]+)`)

// checkCoding looks for a comment that makes pip decode the file in another way than we do.
func (p *parser) checkCoding(start, end int) {
	if !strings.Contains(p.Text[start:end], "coding") {
		return
	}
	m := codingComment().FindStringSubmatch(p.Text[start:end])
	if m == nil {
		return
	}
	if name := strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(m[1])); name != "utf8" && name != "ascii" {
		p.misread(p.File.Span(start, end), "coding comment",
			"this comment makes pip decode the file as "+m[1]+", in which it can read quite differently", "remove the comment and save the file as UTF-8")
	}
}
