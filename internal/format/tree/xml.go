package tree

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// XML reads an XML document, and returns its root element.
//
// An element is a [Map] under its name, without any prefix. Its members are its attributes, as strings
// under "@NAME", and its child elements, whose names may repeat. Its value is its text without the white
// space around that. Entities that a document declares are not expanded, and nothing is fetched.
func XML(r *engine.Reading) (*Node, error) {
	r.Comments("<!--")
	if err := roomAhead(r, r.Text, "<", `="`, "='"); err != nil {
		return nil, err
	}
	r.Text = lossy(r.Text)
	x := xmlReader{builder: newBuilder(r), decoder: xml.NewDecoder(strings.NewReader(r.Text))}
	x.decoder.Entity = xml.HTMLEntity // Maven knows them
	// The text has been decoded, whatever its declaration says.
	x.decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	root, err := x.document()
	if err != nil {
		return nil, x.explain(err)
	}
	return root, nil
}

// XMLRoot is like [XML], for a format whose root element has a fixed name.
func XMLRoot(r *engine.Reading, name string) (*Node, error) {
	root, err := XML(r)
	if err == nil && root.key != name {
		return nil, engine.Problemf(root.Key().Span, "the root element must be <%s>, not <%s>", name, root.key)
	}
	return root, err
}

// Each yields the child elements of one name.
func (n *Node) Each(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, child := range n.Members() {
			if child.key == name && !yield(child) {
				return
			}
		}
	}
}

type xmlReader struct {
	builder
	decoder *xml.Decoder
	// start and end are those of the last token.
	start, end int
}

// token returns nil at the end of the document.
func (x *xmlReader) token() (xml.Token, error) {
	token, err := x.decoder.Token()
	x.start, x.end = x.end, int(x.decoder.InputOffset())
	if err == nil || errors.Is(err, io.EOF) {
		return token, nil
	}
	message := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg
	}
	return nil, x.Errorf(x.end, x.end, "invalid XML: %s", message)
}

func (x *xmlReader) document() (root *Node, err error) {
	for {
		token, err := x.token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case nil:
			if root == nil {
				return nil, x.Errorf(0, 0, "invalid XML: the document has no element")
			}
			return root, nil
		case xml.StartElement:
			if root != nil {
				return nil, x.Errorf(x.start, x.end, "invalid XML: the document has a second root element")
			}
			if root, err = x.element(token, 1); err != nil {
				return nil, err
			}
		case xml.CharData:
			if start, end := x.trimmed(); start < end {
				return nil, x.Errorf(start, start, "invalid XML: there is text outside the root element")
			}
		}
	}
}

func (x *xmlReader) element(tag xml.StartElement, depth int) (*Node, error) {
	opened := x.start
	if err := x.room(depth, opened); err != nil {
		return nil, err
	}
	n := x.node(Map, x.end, x.end)
	name := opened + strings.Index(x.Text[opened:x.end], tag.Name.Local)
	n.keyed, n.key, n.keyStart, n.keyEnd = true, tag.Name.Local, int32(name), int32(name+len(tag.Name.Local))
	if err := x.attributes(n, tag.Attr); err != nil {
		return nil, err
	}
	var text []byte
	for {
		token, err := x.token()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			child, err := x.element(token, depth+1)
			if err != nil {
				return nil, err
			}
			x.adopt(n, child)
		case xml.CharData:
			if start, end := x.trimmed(); start < end {
				if text == nil {
					n.start = int32(start)
				}
				n.end, text = int32(end), append(text, token...)
				x.Literal(start, end)
			}
		case xml.EndElement, nil:
			n.value = strings.TrimSpace(string(text))
			x.Statement(opened, x.end)
			return n, nil
		}
	}
}

// trimmed returns the place of the last token without the white space around it.
func (x *xmlReader) trimmed() (start, end int) {
	const space = " \t\r\n"
	rest := strings.TrimLeft(x.Text[x.start:x.end], space)
	start = x.end - len(rest)
	return start, start + len(strings.TrimRight(rest, space))
}

// attributes finds in the start tag where each is written, which the decoder does not say.
func (x *xmlReader) attributes(element *Node, attributes []xml.Attr) error {
	at := x.start
	for _, attribute := range attributes {
		quote := at + strings.IndexAny(x.Text[at:x.end], `"'`)
		end := quote + 1 + strings.IndexByte(x.Text[quote+1:x.end], x.Text[quote])
		name := at + max(0, strings.LastIndex(x.Text[at:quote], attribute.Name.Local))
		at = end + 1
		if attribute.Name.Space != "" {
			continue
		}
		value := x.node(String, quote+1, end)
		value.value = attribute.Value
		if err := x.put(element, key{"@" + attribute.Name.Local, name, name + len(attribute.Name.Local)}, value); err != nil {
			return err
		}
	}
	element.index = nil // it would lack the child elements
	return nil
}
