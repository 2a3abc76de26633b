// Package tree is the one positioned tree for JSON, YAML, TOML and XML.
//
// A nil *Node stands for something absent, and all methods accept it, so a path of look-ups needs
// no checks on the way. Trees are large: build nouns from one and let it go, or [Node.Release] it.
package tree

import (
	"iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	Date
	String
	List
	Map
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"nothing", "null", "true or false", "a number", "a date", "a string", "a list", "a mapping"}[k]
}

// A Node is a value, with the key under which its parent holds it.
type Node struct {
	store            *store
	key, value       string
	children         []*Node
	index            map[string]*Node // only for large maps
	start, end       int32
	keyStart, keyEnd int32
	keyed            bool // for a member of a map, whose key may be empty
	kind             Kind
	origin           origin
}

// Kind returns the node's type.
func (n *Node) Kind() Kind {
	if n == nil {
		return Absent
	}
	return n.kind
}

// Get follows keys through maps.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.member(key)
	}
	return n
}

func (n *Node) member(key string) *Node {
	if n.Kind() != Map {
		return nil
	}
	if n.index != nil {
		return n.index[key]
	}
	for _, child := range n.children {
		if child.key == key {
			return child
		}
	}
	return nil
}

// Members returns the values of a map in the order of the file. Each knows its [Node.Key].
func (n *Node) Members() []*Node { return n.childrenOf(Map) }

// Items returns the values of a list.
func (n *Node) Items() []*Node { return n.childrenOf(List) }

// OneOrMany returns the values of a list, or takes any other value but null for a list of one.
func (n *Node) OneOrMany() []*Node {
	if n.Kind() == List || n.Kind() <= Null {
		return n.Items()
	}
	return []*Node{n}
}

// Item returns one value of a list.
func (n *Node) Item(i int) *Node {
	if items := n.Items(); i < len(items) {
		return items[i]
	}
	return nil
}

func (n *Node) childrenOf(kind Kind) []*Node {
	if n.Kind() != kind {
		return nil
	}
	return n.children
}

// All yields the node and everything below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Value returns a string's content, any other scalar as it is written, and "" for null and the rest.
func (n *Node) Value() string {
	if n == nil {
		return ""
	}
	return n.value
}

// True reports whether the node is the boolean true.
func (n *Node) True() bool { return n.Kind() == Bool && n.value[0]|0x20 == 't' }

// Span returns where the value is written, without a string's quotes. A list or map is covered
// whole in JSON. In YAML and TOML only its start is known.
func (n *Node) Span() engine.Span {
	if n == nil {
		return engine.Span{}
	}
	return n.store.file.Span(int(n.start), int(n.end))
}

// Text returns the value with its span.
func (n *Node) Text() model.Text { return model.Text{Value: n.Value(), Span: n.Span()} }

// Key returns the key under which a map holds the node. Its span leaves out any quotes.
func (n *Node) Key() model.Text {
	if n == nil || !n.keyed {
		return model.Text{}
	}
	return model.Text{Value: n.key, Span: n.store.file.Span(int(n.keyStart), int(n.keyEnd))}
}

// Values returns the value of each item of a list.
func (n *Node) Values() []string {
	var values []string
	for _, item := range n.Items() {
		values = append(values, item.value)
	}
	return values
}

// Texts returns the text of each of some nodes.
func Texts(nodes []*Node) []model.Text {
	var texts []model.Text
	for _, n := range nodes {
		texts = append(texts, n.Text())
	}
	return texts
}

// Want returns a problem if the node is there and of another kind. Readers use it where to take
// such a value for an absent one would pass over part of a file in silence.
func (n *Node) Want(kind Kind) error {
	switch {
	case n == nil || n.kind == kind:
		return nil
	case !n.keyed:
		return engine.Problemf(n.store.file.Span(int(n.start), int(n.start)), "expected %s, found %s", kind, n.kind)
	}
	return engine.Problemf(n.Key().Span, "%q must be %s, not %s", n.key, kind, n.kind)
}

// WantOrNull is like [Node.Want], but lets the value be left empty.
func (n *Node) WantOrNull(kind Kind) error {
	if n.Kind() == Null {
		return nil
	}
	return n.Want(kind)
}
