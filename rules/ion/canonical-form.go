package ion

import (
	_ "embed"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
)

//go:embed canonical-form.md
var canonicalFormDoc string

var canonicalForm = &engine.Rule{
	Code: "ION001", Name: "canonical-form", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-canonical-form", "lock-dep-ordering", "lock-recomputability", "lock-tool-owned"},
	Summary: "An ion lock is written in its one legal encoding.",
	Doc:     canonicalFormDoc,
	Fixable: true,
	Run:     checkCanonicalForm,
}

func checkCanonicalForm(p *engine.Pass) {
	for _, lock := range ion.Locks.Get(p.Snapshot) {
		if lock.Invalid() != nil {
			continue
		}
		file, canonical := lock.File, lock.Encode()
		raw, _ := file.Raw() // the parser has read it
		if raw == canonical {
			continue
		}
		at, cause := file.Whole(), "it starts with a byte order mark, and must be plain UTF-8"
		if raw == file.Text() {
			d := firstDifference(raw, canonical)
			_, size := utf8.DecodeRuneInString(strings.TrimRight(d.got[d.column:], "\r\n"))
			at, cause = file.Span(d.offset, d.offset+size), d.cause()
		}
		p.Report(engine.Finding{
			Span: at, Subject: file.Path,
			Message: "the lock is not in canonical form: " + cause + " (lock-canonical-form)",
			Help:    "run `lockcheck --fix`",
			Fix: &engine.Fix{
				Title: "Write the lock in canonical form", Plain: true,
				Edits: []engine.Edit{{Span: file.Span(0, len(file.Text())), NewText: canonical}},
			},
		})
	}
}

// A difference is the first line on which two texts part. Each line has its line end, and is empty
// past the end of its text.
type difference struct {
	got, want      string
	offset, column int // of the first character that differs, in the text and in the line
}

func firstDifference(got, want string) difference {
	offset := 0
	for offset < min(len(got), len(want)) && got[offset] == want[offset] {
		offset++
	}
	for offset > 0 && offset < len(got) && !utf8.RuneStart(got[offset]) {
		offset--
	}
	start := strings.LastIndexByte(got[:offset], '\n') + 1
	d := difference{got: firstLine(got[start:]), want: firstLine(want[start:]), offset: offset, column: offset - start}
	if d.got == "" { // name the header that is missing, not the blank line above it
		d.want = firstLine(strings.TrimLeft(want[start:], "\n"))
	}
	return d
}

func firstLine(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

func (d difference) cause() string {
	got, want, rest := strings.TrimSpace(d.got), strings.TrimSpace(d.want), d.got[d.column:]
	squeeze := func(line string) string { return strings.Join(strings.Fields(line), "") }
	pieces := func(line string) []string { return slices.Sorted(strings.SplitSeq(line, `"`)) }
	switch {
	case d.got == "":
		return "it must go on with " + excerpt(want)
	case rest == "":
		return "it has no final newline"
	case rest == "\r\n":
		return "its lines end in CRLF, not LF"
	case strings.HasPrefix(strings.TrimSpace(rest), "#"):
		return "it holds a comment"
	case got == "" && d.want != "\n":
		return "it has a blank line too many"
	case squeeze(got) == squeeze(want):
		return "the spacing of this line differs from " + excerpt(want)
	case d.want == "":
		return "it must end before this line"
	case want == "":
		return "a blank line must come here, and then the next table's header"
	case slices.Equal(pieces(got), pieces(want)) && strings.HasPrefix(want, "requires"):
		return "these edges are not in byte order"
	}
	return "this line must be " + excerpt(want)
}

// excerpt quotes a line for a message. It hides secrets first, as half of one would not be recognised.
func excerpt(line string) string {
	const most = 100
	if runes := []rune(engine.Redact(line)); len(runes) > most {
		line = string(runes[:most]) + "…"
	}
	return "`" + line + "`"
}
