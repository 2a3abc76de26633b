package tree

import (
	"cmp"
	"errors"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

const (
	maxDepth = 1000
	// maxNodes bounds memory: a file of nothing but tiny values would cost fifty times its size.
	maxNodes = 4_000_000
	// maxAhead does the same where a library builds a tree of its own before we see a node.
	maxAhead = 2_000_000
	// indexFrom is the size from which a map is searched by index rather than in order.
	indexFrom = 16
)

// builder has what the syntaxes share.
type builder struct {
	*engine.Reading
	*store
	nodes int
}

func newBuilder(r *engine.Reading) builder { return builder{Reading: r, store: &store{file: r.File}} }

func (b *builder) node(kind Kind, start, end int) *Node {
	n := b.next(b.nodes)
	b.nodes++
	n.kind, n.start, n.end = kind, int32(start), int32(end)
	if kind == String {
		b.Literal(start, end)
	}
	return n
}

// room refuses to go on past a limit.
func (b *builder) room(depth, offset int) error {
	switch {
	case depth > maxDepth:
		return b.Errorf(offset, offset, "nesting goes deeper than the limit of %d levels", maxDepth)
	case b.nodes > maxNodes:
		return b.Errorf(offset, offset, "the file holds more than the limit of %d values", maxNodes)
	}
	return nil
}

// roomAhead estimates the values of a text, one for each mark, before a library is given it.
func roomAhead(r *engine.Reading, text string, marks ...string) error {
	if len(text) < maxAhead/2 {
		return nil
	}
	values := 0
	for _, mark := range marks {
		values += strings.Count(text, mark)
	}
	if values > maxAhead {
		return r.Errorf(0, 0, "the file holds more than the limit of about %d values", maxAhead)
	}
	return nil
}

// A key is the name of a map's member and where it is written.
type key struct {
	name       string
	start, end int
}

// put adds a member to a map.
func (b *builder) put(parent *Node, k key, child *Node) error {
	if first := parent.member(k.name); first != nil {
		return b.repeated(k, first)
	}
	child.keyed, child.key, child.keyStart, child.keyEnd = true, k.name, int32(k.start), int32(k.end)
	b.Literal(k.start, k.end)
	b.adopt(parent, child)
	switch {
	case parent.index != nil:
		parent.index[k.name] = child
	case len(parent.children) == indexFrom:
		parent.index = make(map[string]*Node, 2*indexFrom)
		for _, member := range parent.children {
			parent.index[member.key] = member
		}
	}
	return nil
}

func (b *builder) repeated(k key, first *Node) error {
	problem := b.Errorf(k.start, k.end, "duplicate key %q, first on line %d", k.name, b.File.Position(int(first.keyStart)).Line)
	problem.Help = "keep one of the two; a merge can leave both"
	return problem
}

// explain prefers the cause of a syntax error, where that can be seen, to the error itself.
func (b *builder) explain(err error) error {
	// The YAML and TOML libraries have a higher limit of their own, which they meet before we see a node.
	if p, ok := errors.AsType[*engine.Problem](err); ok && (strings.Contains(p.Message, "max depth of") || strings.HasSuffix(p.Message, "levels deep")) {
		err = b.room(maxDepth+1, p.Span.Start)
	}
	return cmp.Or(format.Damage(b.Reading), err)
}
