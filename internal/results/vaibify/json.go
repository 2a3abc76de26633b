package vaibify

import (
	"slices"
	"strconv"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// object reads a JSON document that must be an object.
func object(r *engine.Reading) (*tree.Node, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	root, err := tree.JSON(r)
	if err != nil {
		return nil, err
	}
	return root, root.Want(tree.Map)
}

// integer returns a whole number, and false for anything else.
func integer(n *tree.Node) (int64, bool) {
	value, err := strconv.ParseInt(n.Value(), 10, 64)
	if err != nil || n.Kind() != tree.Number {
		return 0, false
	}
	return value, true
}

// given reports whether a value was captured: null and absence both say that it was not.
func given(n *tree.Node) bool { return n.Kind() > tree.Null }

// first returns the first value that was captured.
func first(nodes ...*tree.Node) *tree.Node {
	if i := slices.IndexFunc(nodes, given); i >= 0 {
		return nodes[i]
	}
	return nil
}

// field returns a member's text. For one that is absent, the span is that of the object's own key.
func field(object *tree.Node, key string) model.Text {
	text := object.Get(key).Text()
	text.Span = text.Span.Or(place(object))
	return text
}

// place returns a short span for a value that may run over many lines.
func place(n *tree.Node) engine.Span {
	start := n.Span()
	start.End = start.Start
	return n.Key().Span.Or(start)
}
