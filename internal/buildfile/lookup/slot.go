package lookup

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// maxLine is the most of a line that is looked at, which keeps the work on a minified file linear.
const maxLine = 2000

// around returns the text of the line before a span and after it. Ok is false if either is too long.
func around(at engine.Span) (before, after string, ok bool) {
	text := at.File.Text()
	before, after = text[max(0, at.Start-maxLine):at.Start], text[at.End:min(len(text), at.End+maxLine)]
	before = before[strings.LastIndexAny(before, "\r\n")+1:]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	return before, after, len(before) < maxLine && len(after) < maxLine
}

// Newline returns the line end that a file has at a place.
func Newline(at engine.Span) string {
	text := at.File.Text()
	near := text[max(0, at.End-maxLine):min(len(text), at.End+maxLine)]
	if strings.Contains(near, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// Literal reports whether a text is written as it is, with no variable or escape.
func Literal(text model.Text) bool { return text.Span.File != nil && text.Span.Text() == text.Value }

// After returns the slot that directly follows a text.
func After(at engine.Span, lead string) model.Slot {
	return model.Slot{Pin: at.File.Span(at.End, at.End), PinLead: lead}
}

// InPlace returns the slot in which a pin replaces part of a value. What it replaces goes into a comment, if the line can take one.
func InPlace(value, part engine.Span, marker string) model.Slot {
	slot := model.Slot{Pin: part}
	before, after, ok := around(value)
	if name := value.File.Path; !ok || marker == "#" && path.Ext(name) == ".json" || format.IsYAML(name) && !standsAlone(before, after) {
		return slot
	}
	line := before + value.Text() + after
	code, closed := withoutComment(line, marker)
	if end := value.Start - len(before) + len(code); closed && end >= value.End && !strings.Contains(line[len(code):], part.Text()) {
		slot.Comment, slot.CommentLead = value.File.Span(end, end), " "+marker+" "
	}
	return slot
}

// standsAlone reports whether a text is a whole value of YAML, and no other value that may need a comment follows it.
func standsAlone(before, after string) bool {
	before = strings.TrimRight(before, ` "'`)
	after, _, _ = strings.Cut(after, " #")
	return before != "" && strings.Contains("-:[,", before[len(before)-1:]) && strings.Trim(after, ` "':,]}~`) == ""
}

// withoutComment also reports whether the line ends outside any string, so that a comment can follow.
func withoutComment(line, marker string) (code string, closed bool) {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'':
			quote = c
		case (c == ' ' || c == '\t') && strings.HasPrefix(line[i+1:], marker):
			return strings.TrimRight(line[:i], " \t"), true
		}
	}
	return strings.TrimRight(line, " \t"), quote == 0 && !strings.HasSuffix(line, `\`) && strings.Count(line, "[[") <= strings.Count(line, "]]")
}

// Beside returns the slot for an argument that follows another, with a separator such as a comma between them.
// It gets a line of its own if the other has one.
func Beside(other engine.Span, separator, lead, tail string) model.Slot {
	before, after, ok := around(other)
	slot := After(other, separator+" "+lead)
	slot.PinTail = tail
	if !ok || strings.Trim(before, " \t") != "" {
		return slot
	}
	if rest, separated := strings.CutPrefix(after, separator); separated && strings.HasPrefix(strings.TrimLeft(rest, " \t"), "#") {
		end := other.End + len(after) // the comment stays with the other
		return model.Slot{Pin: other.File.Span(end, end), PinLead: Newline(other) + before + lead, PinTail: tail + separator}
	}
	slot.PinLead = separator + Newline(other) + before + lead
	return slot
}

// NextMember returns the slot for a member of a YAML mapping, after the one that has a value. Lead has the new key.
// The slot is zero unless the mapping opens with a brace on that line, or the line holds one key and all of its value.
func NextMember(value engine.Span, lead string) model.Slot {
	if value.File == nil {
		return model.Slot{}
	}
	before, after, ok := around(value)
	if strings.Count(before, "{") > strings.Count(before, "}") && !strings.Contains(lead, "\n") {
		quote := len(after) - len(strings.TrimLeft(after, `"'`))
		return After(value.File.Span(value.End, value.End+quote), ", "+lead)
	}
	member := strings.TrimLeft(before, " -")
	_, opening, keyed := strings.Cut(member, ": ")
	closing, _, _ := strings.Cut(after, " #")
	if !ok || !keyed || strings.ContainsAny(member, "{[") || strings.Trim(opening+closing, ` "'`) != "" || strings.Contains(value.Text(), "\n") {
		return model.Slot{}
	}
	newline := Newline(value) + strings.Repeat(" ", len(before)-len(member))
	return After(value.File.Span(value.End, value.End+len(after)), newline+strings.ReplaceAll(lead, "\n", newline))
}

// Removal returns the edit that takes out an argument with the white space before it, or with its line if it has that to itself.
func Removal(at engine.Span) engine.Edit {
	before, after, _ := around(at)
	if strings.Trim(before+after, " \t") == "" {
		end := min(at.End+len(after)+len(Newline(at)), len(at.File.Text()))
		return engine.Edit{Span: at.File.Span(at.Start-len(before), end)}
	}
	if code := strings.TrimRight(before, " \t"); code != "" {
		at.Start -= len(before) - len(code)
	}
	return engine.Edit{Span: at}
}
