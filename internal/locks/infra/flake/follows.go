package flake

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// maxDepth bounds a chain of inputs that follow each other, and the nesting of flake.nix.
const maxDepth = 1000

// A state says how far the target of an input has been worked out.
type state int

const (
	unvisited state = iota
	resolving
	resolved
)

// link gives each package its edges.
func (l *lockFile) link(nodes []*node) error {
	for _, n := range nodes {
		for _, in := range n.inputs {
			if err := l.resolve(in, 0); err != nil {
				return err
			}
			edge := model.Edge{Name: in.key}
			if in.target != nil {
				edge.Targets = []*model.Package{in.target.pkg}
			} else if in.excused {
				edge.Kind = model.MayDangle
			}
			n.pkg.Edges = append(n.pkg.Edges, edge)
		}
	}
	return nil
}

// resolve finds the target of an input. One that leads back to itself has none.
func (l *lockFile) resolve(in *input, depth int) error {
	switch {
	case in.state != unvisited:
		return nil
	case !in.follows:
		in.state, in.target = resolved, l.nodes[in.key.Value]
		return nil
	case depth > maxDepth:
		return engine.Problemf(in.name.Span, "the chain of inputs that follow each other is longer than the limit of %d", maxDepth)
	}
	in.state = resolving
	at := l.root
	for name := range strings.FieldsFuncSeq(in.key.Value, func(c rune) bool { return c == '/' }) {
		step := at.named[name]
		if step == nil || step.state == resolving {
			at = nil
			break
		}
		if err := l.resolve(step, depth+1); err != nil {
			return err
		}
		if at = step.target; at == nil {
			in.excused = true
			break
		}
	}
	in.state, in.target = resolved, at
	return nil
}
