package tree

import (
	"cmp"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/conc/stream"
	"go.yaml.in/yaml/v4"
)

// pieceSize is how much of a large file the library is given at a time. It is slow, uses one core and needs
// twenty times the text's size, so a lock is parsed in pieces, side by side, and joined in our smaller tree.
const pieceSize = 64 << 10

var errMiscut = errors.New("the pieces do not join")

// inPieces gives what documents does for the whole text. Whatever fails is tried again as a whole, since
// the fault may be the cut's: an alias may have its anchor in another piece.
func (y *yamlReader) inPieces(size int) ([]*Node, error) {
	pieces := cut(y.Text, size)
	if len(pieces) < 2 {
		return y.documents(0, len(y.Text))
	}
	documents, err := y.join(pieces)
	if err == nil {
		return documents, nil
	}
	if !errors.Is(err, errMiscut) && y.fits(0, len(y.Text)) != nil {
		return nil, y.explain(err) // the whole would only be refused for its size
	}
	y.nodes, y.aliased = 0, 0
	return y.documents(0, len(y.Text))
}

func (y *yamlReader) join(pieces []piece) (documents []*Node, err error) {
	var failed atomic.Bool
	inOrder := stream.New().WithMaxGoroutines(runtime.GOMAXPROCS(0))
	for _, p := range pieces {
		inOrder.Go(func() stream.Callback {
			if failed.Load() {
				return func() {}
			}
			var loaded []*yaml.Node
			loadErr := y.fits(p.start, p.end)
			if loadErr == nil {
				loadErr = load(y.Text[p.start:p.end], func(root *yaml.Node) error { loaded = append(loaded, root); return nil })
			}
			return func() {
				if err == nil {
					y.begin(p.start)
					if err = y.placed(loadErr); err == nil {
						documents, err = y.attach(documents, p, loaded)
					}
					failed.Store(err != nil)
				}
			}
		})
	}
	inOrder.Wait()
	return documents, err
}

// attach adds the entries of a piece to the documents before it.
func (y *yamlReader) attach(documents []*Node, p piece, loaded []*yaml.Node) ([]*Node, error) {
	if len(loaded) == 0 && p.joins == newDocument {
		return documents, nil
	}
	if len(loaded) != 1 || p.joins != newDocument && len(documents) == 0 {
		return nil, errMiscut
	}
	depth := 0
	if p.joins == toSection {
		depth = 1
	}
	n, err := y.value(loaded[0], depth)
	switch {
	case err != nil:
		return nil, err
	case p.joins == newDocument && n.kind == Null:
		return documents, nil
	case p.joins == newDocument:
		return append(documents, n), nil
	}
	into := documents[len(documents)-1]
	if members := into.Members(); p.joins == toSection {
		if len(members) == 0 || !y.isKeyAt(members[len(members)-1], p.section) {
			return nil, errMiscut
		}
		into = members[len(members)-1]
	}
	if !y.isBlock(into) || !y.isBlock(n) || into.kind != n.kind {
		return nil, errMiscut
	}
	for _, child := range n.children {
		if n.kind == List {
			y.adopt(into, child)
		} else {
			err = cmp.Or(err, y.put(into, key{child.key, int(child.keyStart), int(child.keyEnd)}, child))
		}
	}
	return documents, err
}

// isKeyAt reports whether a member's key is the one that opens the line at an offset.
func (y *yamlReader) isKeyAt(member *Node, offset int) bool {
	start := int(member.keyStart)
	return start >= offset && strings.Trim(y.Text[offset:start], `"'`) == ""
}

// isBlock reports whether a list or map is written by indentation, with no anchor or tag.
func (y *yamlReader) isBlock(n *Node) bool {
	return n.kind >= List && strings.IndexByte("[{&!*", y.Text[n.start]) < 0
}
