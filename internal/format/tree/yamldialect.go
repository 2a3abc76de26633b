package tree

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lockcheck/lockcheck/engine"
)

// A Dialect is what one tool accepts beyond YAML.
type Dialect struct {
	// Directive starts the keys that a mapping may hold more than once.
	Directive string
	// MergesLists says that an item `<<: *list` stands for the items of that list.
	MergesLists bool
}

// Documents is [YAMLDocuments] for the dialect.
func (d Dialect) Documents(r *engine.Reading) ([]*Node, error) {
	return newYAMLReader(r, d).documents(0, len(r.Text))
}

// add is put, but for a directive, which [Node.Get] need not find.
func (y *yamlReader) add(mapping *Node, k key, member *Node) error {
	if y.Directive == "" || !strings.HasPrefix(k.name, y.Directive) || mapping.member(k.name) == nil {
		return y.put(mapping, k, member)
	}
	member.keyed, member.key, member.keyStart, member.keyEnd = true, k.name, int32(k.start), int32(k.end)
	y.adopt(mapping, member)
	return nil
}

// splice adds to a list what an item merges into it, and reports whether it is such an item.
func (y *yamlReader) splice(list *Node, item *yaml.Node, depth int) (bool, error) {
	if !y.MergesLists || item.Kind != yaml.MappingNode || len(item.Content) != 2 || item.Content[0].Value != "<<" {
		return false, nil
	}
	aliases := item.Content[1:]
	if aliases[0].Kind == yaml.SequenceNode {
		aliases = aliases[0].Content
	}
	for _, alias := range aliases {
		if alias.Kind != yaml.AliasNode || alias.Alias.Kind != yaml.SequenceNode {
			return false, nil
		}
	}
	for _, alias := range aliases {
		merged, err := y.value(alias, depth+1)
		if err != nil {
			return false, err
		}
		for _, each := range merged.Items() {
			y.adopt(list, each)
		}
	}
	return true, nil
}
