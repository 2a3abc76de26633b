package gitlab

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

const (
	// maxNesting is more than GitLab allows extends and !reference together, and ends their cycles.
	maxNesting = 40
	// maxSteps bounds the merging of one pipeline.
	maxSteps = 5_000_000
)

// layers are the definitions of one value, the strongest first. Mappings merge, and anything else
// hides what is weaker.
type layers []*tree.Node

func (l layers) first() *tree.Node {
	if len(l) == 0 {
		return nil
	}
	return l[0]
}

// A merger resolves extends and !reference.
type merger struct {
	top          map[string]layers
	depth, steps int
}

func (m *merger) spend() bool {
	m.steps++
	return m.steps <= maxSteps
}

// nested runs a step of a recursion, unless that is too deep or too much, which ends all further work.
func (m *merger) nested(step func()) {
	if m.depth == maxNesting {
		m.steps = maxSteps
	}
	if m.spend() {
		m.depth++
		step()
		m.depth--
	}
}

// extended returns a top-level entry and all that it extends.
func (m *merger) extended(name string) layers {
	all := slices.Clone(m.top[name])
	m.nested(func() {
		for _, parent := range slices.Backward(m.get(all, "extends").first().OneOrMany()) {
			all = append(all, m.extended(parent.Value())...)
			m.steps += len(all)
		}
	})
	return all
}

func (m *merger) get(l layers, key string) layers {
	var members layers
	for _, layer := range l {
		if layer.Kind() != tree.Map || !m.spend() {
			break
		}
		if member := layer.Get(key); member != nil {
			members = append(members, member)
		}
	}
	return m.resolve(members)
}

// resolve replaces each !reference with what it names.
func (m *merger) resolve(l layers) layers {
	var resolved layers
	for _, layer := range l {
		if !isReference(layer) {
			resolved = append(resolved, layer)
			continue
		}
		m.nested(func() {
			keys := layer.Values()
			target := m.extended(keys[0])
			for _, key := range keys[1:] {
				target = m.get(target, key)
			}
			resolved = append(resolved, target...)
		})
	}
	return resolved
}

func isReference(n *tree.Node) bool {
	if len(n.Items()) == 0 {
		return false
	}
	at := n.Span()
	written := at.File.Text()[at.Start:]
	if strings.HasPrefix(written, "&") {
		written = strings.TrimLeft(written[max(strings.IndexByte(written, ' '), 0):], " ")
	}
	return strings.HasPrefix(written, "!reference")
}

// items flattens a list, or takes anything else for a list of one.
func (m *merger) items(n *tree.Node) []*tree.Node {
	var flat []*tree.Node
	for _, item := range n.OneOrMany() {
		if item = m.resolve(layers{item}).first(); item.Kind() == tree.List {
			m.nested(func() { flat = append(flat, m.items(item)...) })
		} else if item != nil && m.spend() {
			flat = append(flat, item)
		}
	}
	m.steps += len(flat)
	return flat
}

// entries returns the items of a list, or the one merged mapping that stands in place of a list.
func (m *merger) entries(l layers) []layers {
	if l.first().Kind() == tree.Map {
		return []layers{l}
	}
	var entries []layers
	for _, item := range m.items(l.first()) {
		entries = append(entries, layers{item})
	}
	return entries
}

func (m *merger) texts(l layers) []model.Text {
	var texts []model.Text
	for _, item := range m.items(l.first()) {
		texts = append(texts, item.Text())
	}
	return texts
}
