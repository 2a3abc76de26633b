package tree

import "strings"

// A piece is some whole entries of a YAML document, which the library can parse by themselves.
type piece struct {
	start, end int
	joins      joint
	// section is the offset of the top-level key whose value it continues.
	section int
}

// A joint says what a piece's entries are added to.
type joint int

const (
	newDocument joint = iota
	toRoot
	toSection
)

// A line is what the cutter sees of one: how it starts.
type line struct {
	indent int
	opens  opener
}

type opener int

const (
	opensNothing opener = iota
	opensMember
	opensItem
)

// cut divides a text into pieces of about a size, between entries of the first two levels. It goes by
// indentation alone. A cut that falls within quotes or brackets leaves a piece that does not parse.
func cut(text string, size int) []piece {
	if len(text) < 2*size || reachesAcross(text) {
		return nil
	}
	pieces := []piece{{}}
	section, at := -1, 0
	var entry *line // how the entries of the section start, once one has been seen
	for content := range strings.Lines(text) {
		last, start := pieces[len(pieces)-1], at
		at += len(content)
		trimmed := strings.TrimLeft(content, " ")
		l, full := line{len(content) - len(trimmed), openerOf(trimmed)}, start-last.start >= size
		switch {
		case trimmed == "" || strings.IndexByte("#\r\n", trimmed[0]) >= 0:
		case strings.TrimRight(content, "\r\n") == "---":
			pieces, section = append(pieces, piece{start: start}), -1
		case l == line{0, opensMember}:
			if section >= 0 && (full || last.joins == toSection) {
				pieces = append(pieces, piece{start: start, joins: toRoot})
			}
			section, entry = start, nil
		case section < 0: // the document is not a plain mapping
			return nil
		case entry == nil:
			entry = new(l)
		case full && l == *entry && l.opens != opensNothing:
			pieces = append(pieces, piece{start: start, joins: toSection, section: section})
		}
	}
	for i := range pieces {
		if pieces[i].end = len(text); i+1 < len(pieces) {
			pieces[i].end = pieces[i+1].start
		}
	}
	return pieces
}

// reachesAcross reports whether a text may have what acts beyond its own entry: a merge key, a directive or the end of a document.
func reachesAcross(text string) bool {
	for _, lineEnd := range []string{"\n", "\r", "\u0085", "\u2028", "\u2029"} { // as the library has them
		if strings.Contains(text, lineEnd+"%") || strings.Contains(text, lineEnd+"...") {
			return true
		}
	}
	return strings.HasPrefix(text, "%") || strings.Contains(text, "<<")
}

func openerOf(content string) opener {
	switch {
	case strings.HasPrefix(content, "- "):
		return opensItem
	case content == "":
		return opensNothing
	case 'a' <= content[0]|0x20 && content[0]|0x20 <= 'z', strings.IndexByte(`0123456789_'"/?`, content[0]) >= 0:
		return opensMember
	}
	return opensNothing
}
