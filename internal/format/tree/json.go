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

// A jsonReader builds the tree straight from the text, which takes less than half as long as going
// through a decoder's tokens. It only notices that a document is invalid: the decoder says why.
type jsonReader struct {
	builder
	text string
	at   int
	skip func(key string, depth int) bool
	// counting says that values count against the limit although they get no node.
	counting bool
}

var errSyntax = errors.New("invalid JSON")

func readJSON(r *engine.Reading, text string, skip func(string, int) bool) (*Node, error) {
	j := jsonReader{builder: newBuilder(r), text: text, skip: skip}
	if strings.Count(text, ",") > maxNodes { // to build the tree only to refuse it would take 400 MB
		dry := j
		dry.counting = true
		if _, err := dry.value(0, false); dry.nodes > maxNodes && err != nil {
			return nil, j.explain(err)
		}
	}
	root, err := j.value(0, true)
	if j.peek(); errors.Is(err, errSyntax) {
		err = diagnose(r, text)
	} else if err == nil && j.at < len(text) {
		err = r.Errorf(j.at, j.at, "invalid JSON: there is more text after the end of the document")
	}
	if err != nil {
		return nil, j.explain(err)
	}
	return root, nil
}

func diagnose(r *engine.Reading, text string) error {
	// The builder finds duplicates, and lone surrogates are harmless here.
	err := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)).SkipValue()
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return r.Errorf(0, 0, "invalid JSON: the file is empty")
	case !ok:
		return errSyntax
	}
	at := min(int(syntax.ByteOffset), len(text))
	for _, word := range []string{"NaN", "Infinity"} { // Python writes these
		if strings.HasPrefix(text[at:], word) {
			return r.Errorf(at, at+len(word), "invalid JSON: %s is not a JSON value", word)
		}
	}
	return r.Errorf(at, at, "invalid JSON: %v", syntax.Err)
}

// value reads the value that comes next. Unless it is to be kept, it makes no node.
func (j *jsonReader) value(depth int, keep bool) (*Node, error) {
	kind, start := jsonKinds[j.peek()], j.at
	if j.counting {
		j.nodes++
	}
	if kind == List || kind == Map {
		var n *Node
		if keep {
			n = j.node(kind, start, start)
		}
		return n, j.children(n, kind, depth+1)
	}
	escaped, ok := j.scalar(kind)
	switch {
	case !ok:
		return nil, errSyntax
	case !keep:
		return nil, nil //nolint:nilnil // nil stands for an absent node
	}
	n := j.bare(kind, start)
	if kind != Null {
		n.value = j.content(int(n.start), int(n.end), escaped)
	}
	return n, nil
}

// bare makes a node with no content for the value that ends here.
func (j *jsonReader) bare(kind Kind, start int) *Node {
	if kind == String {
		return j.node(kind, start+1, j.at-1)
	}
	return j.node(kind, start, j.at)
}

// children reads a list or a map from its opening bracket on, into parent unless that is nil.
func (j *jsonReader) children(parent *Node, kind Kind, depth int) error {
	closing := byte(']')
	if kind == Map {
		closing = '}'
	}
	j.at++
	for more := j.peek() != closing; more; more = j.take(',') {
		if err := j.room(depth, j.at); err != nil {
			return err
		}
		if kind == Map {
			if err := j.member(parent, depth); err != nil {
				return err
			}
		} else if item, err := j.value(depth, parent != nil); err != nil {
			return err
		} else if parent != nil {
			j.adopt(parent, item)
		}
	}
	if !j.take(closing) {
		return errSyntax
	}
	if parent != nil {
		parent.end = int32(j.at)
	}
	return nil
}

func (j *jsonReader) member(parent *Node, depth int) error {
	if j.peek() != '"' {
		return errSyntax
	}
	k := key{start: j.at + 1}
	escaped, ok := j.scalar(String)
	if k.end = j.at - 1; !ok || !j.take(':') {
		return errSyntax
	}
	if parent == nil {
		counting := j.counting
		j.counting = counting && (j.skip == nil || !j.skip(j.content(k.start, k.end, escaped), depth))
		_, err := j.value(depth, false)
		j.counting = counting
		return err
	}
	k.name = j.content(k.start, k.end, escaped)
	skipped := j.skip != nil && j.skip(k.name, depth)
	kind, start := jsonKinds[j.peek()], j.at
	member, err := j.value(depth, !skipped)
	switch {
	case err != nil:
		return err
	case skipped && strings.HasPrefix(k.name, "//"): // a comment by convention, which may repeat
		return nil
	case skipped:
		if member = j.bare(kind, start); kind == Bool || kind == Number {
			member.value = j.Text[start:j.at]
		}
	}
	return j.put(parent, k, member)
}

// content returns a scalar's content, sharing the file's memory unless it has escapes.
func (j *jsonReader) content(start, end int, escaped bool) string {
	if !escaped {
		return j.Text[start:end]
	}
	plain, _ := jsontext.AppendUnquote(nil, j.text[start-1:end+1]) // fails only on a lone surrogate, which it replaces
	return string(plain)
}
