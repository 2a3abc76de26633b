package image

import (
	"strings"
	"unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Place finds for each image where its digest is written, or could be without touching another image.
func Place(references []*model.Reference) {
	// A text that goes into two different images can hold the digest of neither, nor can one whose tag is still needed.
	const several = ""
	serves := map[engine.Span]string{}
	for _, ref := range references {
		for _, text := range texts(ref) {
			if other, seen := serves[text]; seen && other != ref.Resolved || ref.Obstacle != "" {
				serves[text] = several
			} else {
				serves[text] = ref.Resolved
			}
		}
	}
	for _, ref := range references {
		if ref.Kind != model.Image || ref.Source == "" {
			continue
		}
		if ref.Slot.Open() { // its reader knows best
			if serves[ref.Written.Span] == several {
				ref.Slot = model.Slot{}
			}
			continue
		}
		for _, text := range texts(ref) {
			if serves[text] != several && !ref.Slot.Open() {
				ref.Slot = slotIn(text, ref)
			}
		}
		if !ref.Slot.Open() && len(ref.Origins) == 0 && serves[ref.Written.Span] != several {
			ref.Slot = slotIn(spelledOut(ref), ref)
		}
		if !ref.Pinned() && ref.Interpolated() {
			avoidVariables(ref)
		}
	}
}

// maxSearched is the largest file that is searched for each image, which keeps the work on a huge one linear.
const maxSearched = 64 << 10

// spelledOut returns the one place where its file has all of an image, as in a variable of make, or the zero span.
func spelledOut(ref *model.Reference) engine.Span {
	file := ref.Written.Span.File
	text := file.Text()
	if ref.Tag == "" || len(text) >= maxSearched || strings.Count(text, ref.Resolved) != 1 {
		return engine.Span{}
	}
	start := strings.Index(text, ref.Resolved)
	end, line := start+len(ref.Resolved), text[strings.LastIndexByte(text[:start], '\n')+1:start]
	if line == "" || !strings.ContainsAny(line[len(line)-1:], "= \t\"'") || strings.Contains(line, "#") ||
		end < len(text) && !strings.ContainsAny(text[end:end+1], " \t\r\n\"'") {
		return engine.Span{}
	}
	return file.Span(start, end)
}

// avoidVariables closes a slot in which a digest would override a variable.
func avoidVariables(ref *model.Reference) {
	at := ref.Slot.Pin
	if !ref.Slot.Open() {
		at = After(ref.Written.Span, ref).Pin
	}
	// A variable that holds the whole name only lacks a place for its digest.
	if name := variableBefore(at, ref); name != "" && (ref.Slot.Open() || name != strings.Trim(ref.Written.Value, "$({ })")) {
		ref.Slot, ref.Varies = model.Slot{}, name
	}
}

func texts(ref *model.Reference) []engine.Span {
	all := []engine.Span{ref.Written.Span}
	for _, origin := range ref.Origins {
		all = append(all, origin.Span)
	}
	return all
}

// slotIn looks for the end of a reference in one of the texts that make it up.
func slotIn(at engine.Span, ref *model.Reference) model.Slot {
	text := strings.TrimRight(at.Text(), `"'}`)
	end := at.Start + len(text)
	switch {
	case ref.Fault != "" && ref.Fault != UpperCase && (ref.Tag == "" || ref.Digest == ""): // nothing says which image was meant, or where it goes
	case ref.Digest != "":
		if i := strings.LastIndex(text, ref.Digest); i >= 0 {
			return model.Slot{Pin: at.File.Span(at.Start+i, at.Start+i+len(ref.Digest))}
		}
	case strings.HasSuffix(text, ref.Resolved),
		ref.Tag != "" && strings.HasSuffix(text, ":"+ref.Tag),
		ref.Tag != "" && strings.HasSuffix(at.Text(), "-"+ref.Tag+"}"),
		ref.Tag != "" && at != ref.Written.Span && onlyFor(at, ref):
		return After(at.File.Span(at.Start, end), ref)
	}
	return model.Slot{}
}

// onlyFor reports whether a definition, as NAME=TAG, is used nowhere in its file but at the end of the reference, however often that is written.
func onlyFor(definition engine.Span, ref *model.Reference) bool {
	if definition.File != ref.Written.Span.File {
		return false
	}
	text := definition.File.Text()
	if ref.Site != model.InDockerfile { // in a script it is only the value. With `export` before it, other programs see it too
		if !strings.HasPrefix(text, "#!") {
			return false
		}
		definition.Start = strings.LastIndexByte(text[:definition.Start], '\n') + 1
	}
	name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(definition.Text()), "readonly "), "=")
	written := strings.Trim(ref.Written.Span.Text(), `"`)
	if strings.Trim(value, `"'`) != ref.Tag ||
		!strings.HasSuffix(written, ":$"+name) && !strings.HasSuffix(written, ":${"+name+"}") {
		return false
	}
	return len(text) < maxSearched && countName(text, name) == 1+strings.Count(text, written)
}

// countName counts a name where it is not part of a longer one.
func countName(text, name string) (n int) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word == name {
			n++
		}
	}
	return n
}

// After returns the slot that follows the text with which an image that has no digest ends.
func After(at engine.Span, ref *model.Reference) model.Slot {
	if ref.Fault != "" { // it ends in a bare @
		return model.Slot{}
	}
	slot := model.Slot{Pin: at.File.Span(at.End, at.End), PinLead: "@"}
	if ref.Tag == "" {
		slot.PinLead = ":latest@"
	}
	return slot
}
