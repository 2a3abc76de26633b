package tree

import (
	"sync"

	"github.com/lockcheck/lockcheck/engine"
)

// A store holds the nodes of one file. It allocates them in batches, which is several times
// cheaper than one by one, and lets the next file have those of a released tree.
type store struct {
	file    *engine.File
	batches []*batch
	// nodes and slots are what is left of the last batch.
	nodes []Node
	slots []*Node
}

const batchSize = 256

// A batch has nodes, and slots for their lists of children.
type batch struct {
	nodes [batchSize]Node
	slots [2 * batchSize]*Node
}

var released = sync.Pool{New: func() any { return new(batch) }}

// next returns an empty node, given how many there are already.
func (s *store) next(count int) *Node {
	switch {
	case len(s.nodes) > 0:
	case count < batchSize/4: // most files are small
		s.nodes, s.slots = make([]Node, 16+count), make([]*Node, 2*(16+count))
	default:
		b := released.Get().(*batch)
		s.batches, s.nodes, s.slots = append(s.batches, b), b.nodes[:], b.slots[:]
	}
	n := &s.nodes[0]
	s.nodes, n.store = s.nodes[1:], s
	return n
}

// adopt appends a child to a list or map. Most have so few that they fit in slots.
func (s *store) adopt(parent, child *Node) {
	const usual = 4
	if parent.children == nil && len(s.slots) >= usual {
		parent.children, s.slots = s.slots[:0:usual], s.slots[usual:]
	}
	parent.children = append(parent.children, child)
}

// Release lets other trees have the memory of this one, which saves the collector most of its work
// on a repository of many locks. No node of the file may be used afterwards; texts and spans may.
func (n *Node) Release() {
	if n == nil {
		return
	}
	s := n.store
	for _, b := range s.batches {
		*b = batch{}
		released.Put(b)
	}
	s.batches = nil
}
