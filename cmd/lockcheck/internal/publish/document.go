package publish

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/tailscale/hujson"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

// A document is a JSON file that is being edited. Whatever is not edited keeps its value and its
// place. Values are named by JSON pointers, and the first error is kept for [document.save].
type document struct {
	rewrite engine.Rewrite
	root    hujson.Value
	before  string
	err     error
}

// edit starts from a file, or from an empty object if there is none.
func edit(s *engine.Snapshot, name string) *document {
	d, text := &document{rewrite: engine.Rewrite{Path: name, Old: s.File(name)}}, "{}"
	if d.rewrite.Old != nil {
		text = d.rewrite.Old.Text()
	}
	if d.root, d.err = hujson.Parse([]byte(text)); d.err == nil {
		d.root.Minimize()
		d.before = d.root.String()
	}
	return d
}

func (d *document) has(pointer string) bool {
	found := d.root.Find(pointer)
	return d.err == nil && found != nil && found.Value.Kind() != 'n'
}

// set adds or replaces a value, and makes the objects above it.
func set[T any](d *document, pointer string, value T) {
	if parent := path.Dir(pointer); parent != "/" && !d.has(parent) {
		set(d, parent, struct{}{})
	}
	data, err := json.Marshal(value)
	d.err = errors.Join(d.err, err)
	d.patch(fmt.Sprintf(`[{"op": "add", "path": %q, "value": %s}]`, pointer, data))
}

func (d *document) remove(pointer string) {
	if d.has(pointer) {
		d.patch(fmt.Sprintf(`[{"op": "remove", "path": %q}]`, pointer))
	}
}

func (d *document) patch(operations string) {
	if d.err == nil {
		d.err = d.root.Patch([]byte(operations))
	}
}

// save writes the file if a value has changed. Otherwise its bytes stay, since a manifest may pin them.
func (d *document) save(w *workspace.Workspace) (changed bool, err error) {
	if d.err != nil {
		return false, fmt.Errorf("%s cannot be edited: %w", d.rewrite.Path, d.err)
	}
	if d.root.Minimize(); d.root.String() == d.before {
		return false, nil
	}
	var text bytes.Buffer
	if err := json.Indent(&text, d.root.Pack(), "", "  "); err != nil {
		return false, err
	}
	d.rewrite.Data = append(text.Bytes(), '\n')
	return true, w.Write(d.rewrite)
}

// text returns a string, or "" for any other value.
func (d *document) text(pointer string) string {
	if !d.has(pointer) {
		return ""
	}
	literal, _ := d.root.Find(pointer).Value.(hujson.Literal)
	return literal.String()
}
