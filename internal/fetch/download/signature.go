package download

import (
	"path"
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
	p.searched = false
	for _, key := range t.latest() {
		if key.how == importedAsKey { // the finding, if there is one, is on what it signs
			key.use = read
		}
	}
	if t.fetchedKey && !t.fingerprint {
		p.badCheck = &engine.Note{Span: c.Span, Message: "the key for its signature is downloaded too"}
		return
	}
	t.settle(c, p, &source{})
}
