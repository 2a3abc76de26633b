package notebook

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A slot is where a cell's marker is, or would go. Edits splice it, since to encode the notebook
// again would respell numbers and escapes, and reorder keys.
type slot struct {
	// value is what a new hash replaces, with before and after written around it.
	value         engine.Span
	before, after string
	// member is all that goes when the marker is removed.
	member engine.Span
}

// Stamp returns the edit that gives an executed cell its marker.
func (c *Cell) Stamp() engine.Edit {
	return engine.Edit{Span: c.slot.value, NewText: c.slot.before + `"` + c.Hash + `"` + c.slot.after}
}

// Clear returns the edit that removes the cell's marker. It undoes exactly what [Cell.Stamp] adds.
func (c *Cell) Clear() engine.Edit { return engine.Edit{Span: c.slot.member} }

func findSlot(cell *tree.Node) slot {
	metadata := cell.Get("metadata")
	members := metadata.Members()
	if i := slices.Index(members, metadata.Get(markerKey)); i >= 0 {
		return slot{value: metadata.Span().File.Span(members[i].Written()), member: memberSpan(metadata, i)}
	}
	return vacantSlot(cell, metadata)
}

// memberSpan covers a member with one of the commas beside it.
func memberSpan(object *tree.Node, i int) engine.Span {
	members, span := object.Members(), inside(object)
	switch {
	case i+1 < len(members):
		span.Start, span.End = keyStart(members[i]), keyStart(members[i+1])
	case i > 0:
		span.Start, span.End = end(members[i-1]), end(members[i])
	}
	return span
}

// vacantSlot places a new marker where sorted keys would have it, and lays it out as its neighbours are.
func vacantSlot(cell, metadata *tree.Node) slot {
	file, members := metadata.Span().File, metadata.Members()
	colon := file.Text()[metadata.Key().Span.End+1 : metadata.Span().Start]
	key := `"` + markerKey + `"` + colon
	if len(members) == 0 {
		outer := lineBreak(file, keyStart(metadata))
		if outer == "" {
			return slot{value: inside(metadata), before: key}
		}
		// The cell's own members are indented by one step more than its closing brace.
		step := strings.TrimPrefix(outer, lineBreak(file, cell.Span().End-1))
		return slot{value: inside(metadata), before: outer + strings.TrimLeft(step, "\r\n") + key, after: outer}
	}
	gap := lineBreak(file, keyStart(members[0]))
	if gap == "" && strings.HasSuffix(colon, " ") {
		gap = " "
	}
	if i := slices.IndexFunc(members, func(m *tree.Node) bool { return m.Key().Value > markerKey }); i >= 0 {
		at := keyStart(members[i])
		return slot{value: file.Span(at, at), before: key, after: "," + gap}
	}
	at := end(members[len(members)-1])
	return slot{value: file.Span(at, at), before: "," + gap + key}
}

// lineBreak returns the line end and indentation before an offset, or "" if it does not start its line.
func lineBreak(f *engine.File, offset int) string {
	before := strings.TrimRight(f.Text()[:offset], " \t")
	rest, ok := strings.CutSuffix(before, "\n")
	if !ok {
		return ""
	}
	return f.Text()[len(strings.TrimSuffix(rest, "\r")):offset]
}

// inside covers what is between an object's braces.
func inside(object *tree.Node) engine.Span {
	span := object.Span()
	return span.File.Span(span.Start+1, span.End-1)
}

func keyStart(member *tree.Node) int { return member.Key().Span.Start - 1 }

func end(value *tree.Node) int {
	_, offset := value.Written()
	return offset
}
