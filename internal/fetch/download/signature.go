package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// signature follows the check of a signature, which covers the files that it names and the one that each signs.
func (t *tracker) signature(c *model.Command) {
	payloads := t.given(c)
	for _, arg := range c.Args {
		if extension := path.Ext(arg.Value); extension == ".asc" || extension == ".sig" {
			if p := t.file(c, strings.TrimSuffix(arg.Value, extension)); p != nil {
				payloads = append(payloads, p)
			}
		}
	}
	for _, p := range payloads {
		t.signed(c, p)
	}
}

func (t *tracker) signed(c *model.Command, p *payload) {
	t.note(p, read, "")
	if t.fetchedKey && !t.fingerprint {
		p.badCheck = &engine.Note{Span: c.Span, Message: "the key for its signature is downloaded too"}
		return
	}
	t.settle(c, p, &source{})
}

func holdsFingerprint(word model.Word) bool {
	return len(word.Value) >= 40 && slices.ContainsFunc(strings.FieldsFunc(strings.ReplaceAll(word.Value, " ", ""), func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'A' || r > 'F')
	}), func(digits string) bool { return len(digits) >= 40 })
}
