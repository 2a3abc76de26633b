package tree

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lockcheck/lockcheck/engine"
)

// JSON reads a JSON document.
func JSON(r *engine.Reading) (*Node, error) { return readJSON(r, r.Text, nil) }

// JSONSkipping reads a JSON document, but only checks the syntax of the members for which skip
// says so: their nodes have a kind and a span, and no content. The root's members have depth 1.
func JSONSkipping(r *engine.Reading, skip func(key string, depth int) bool) (*Node, error) {
	return readJSON(r, r.Text, skip)
}

type jsonReader struct {
	builder
	decoder *jsontext.Decoder
	skip    func(key string, depth int) bool
}

func readJSON(r *engine.Reading, text string, skip func(string, int) bool) (*Node, error) {
	j := jsonReader{builder: builder{Reading: r}, skip: skip}
	// The builder finds duplicates more cheaply, and lone surrogates are harmless here.
	j.decoder = jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, err := j.value(0)
	if rest := strings.TrimLeft(text[j.offset():], " \t\r\n"); err == nil && rest != "" {
		at := len(text) - len(rest)
		err = r.Errorf(at, at, "invalid JSON: there is more text after the end of the document")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at := min(int(syntax.ByteOffset), len(text))
		err = r.Errorf(at, at, "invalid JSON: %v", syntax.Err)
		for _, word := range []string{"NaN", "Infinity"} { // Python writes these
			if strings.HasPrefix(text[at:], word) {
				err = r.Errorf(at, at+len(word), "invalid JSON: %s is not a JSON value", word)
			}
		}
	} else if errors.Is(err, io.EOF) {
		err = r.Errorf(0, 0, "invalid JSON: the file is empty")
	}
	if err != nil {
		return nil, j.explain(err)
	}
	return root, nil
}

func (j *jsonReader) offset() int { return int(j.decoder.InputOffset()) }

var jsonKinds = [256]Kind{'n': Null, 't': Bool, 'f': Bool, '0': Number, '"': String, '[': List, '{': Map}

func (j *jsonReader) value(depth int) (*Node, error) {
	kind := jsonKinds[j.decoder.PeekKind()]
	if kind != List && kind != Map {
		return j.leaf(kind, true)
	}
	if _, err := j.decoder.ReadToken(); err != nil {
		return nil, err
	}
	n := j.node(kind, j.offset()-1, 0)
	for next := j.decoder.PeekKind(); next != ']' && next != '}'; next = j.decoder.PeekKind() {
		if err := j.child(n, depth+1); err != nil {
			return nil, err
		}
	}
	_, err := j.decoder.ReadToken()
	n.end = int32(j.offset())
	return n, err
}

func (j *jsonReader) child(parent *Node, depth int) error {
	if err := j.room(depth, j.offset()); err != nil {
		return err
	}
	if parent.kind == List {
		item, err := j.value(depth)
		parent.children = append(parent.children, item)
		return err
	}
	raw, err := j.decoder.ReadValue()
	if err != nil {
		return err
	}
	k := key{start: j.offset() - len(raw) + 1, end: j.offset() - 1}
	k.name = j.unquote(raw, k.start, k.end)

	var member *Node
	if j.skip != nil && j.skip(k.name, depth) {
		member, err = j.leaf(jsonKinds[j.decoder.PeekKind()], false)
	} else {
		member, err = j.value(depth)
	}
	if err != nil {
		return err
	}
	return j.put(parent, k, member)
}

// leaf reads a whole value into one node.
func (j *jsonReader) leaf(kind Kind, decode bool) (*Node, error) {
	raw, err := j.decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	start, end := j.offset()-len(raw), j.offset()
	if kind == String {
		start, end = start+1, end-1
	}
	n := j.node(kind, start, end)
	switch {
	case kind == String && decode:
		n.value = j.unquote(raw, start, end)
	case kind == Bool, kind == Number:
		n.value = j.Text[start:end]
	}
	return n, nil
}

// unquote returns a string's content, sharing the file's memory unless it has escapes.
func (j *jsonReader) unquote(raw jsontext.Value, start, end int) string {
	if text := j.Text[start:end]; !strings.Contains(text, `\`) {
		return text
	}
	plain, _ := jsontext.AppendUnquote(nil, raw) // fails only on a lone surrogate, which it replaces
	return string(plain)
}
