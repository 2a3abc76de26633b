package tree

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lockcheck/lockcheck/engine"
)

// YAMLLimit is the [engine.Parser] limit for YAML that people write. It is slower to parse than JSON or TOML.
const YAMLLimit = 16 << 20

// maxAliased is how many values aliases may add to a file.
const maxAliased = 1_000_000

// YAML reads a file that holds one YAML document. An empty file gives nil.
func YAML(r *engine.Reading) (*Node, error) {
	documents, err := YAMLDocuments(r)
	switch {
	case err != nil || len(documents) == 0:
		return nil, err
	case len(documents) > 1:
		at := int(documents[1].start)
		return nil, r.Errorf(at, at, "the file must hold one YAML document, not %d", len(documents))
	}
	return documents[0], nil
}

// YAMLDocuments reads every document that is not empty. Aliases and merge keys are resolved:
// an aliased value has the place of its anchor.
func YAMLDocuments(r *engine.Reading) ([]*Node, error) {
	return newYAMLReader(r, Dialect{}).inPieces(pieceSize)
}

// YAMLDocumentsWhere is like [YAMLDocuments], but parses only the documents whose text wanted accepts.
func YAMLDocumentsWhere(r *engine.Reading, wanted func(text string) bool) ([]*Node, error) {
	y := newYAMLReader(r, Dialect{})
	var documents []*Node
	for start, end := 0, 0; start < len(r.Text); start = end {
		if end = documentEnd(r.Text, start); wanted(r.Text[start:end]) {
			more, err := y.documents(start, end)
			if err != nil {
				return nil, err
			}
			documents = append(documents, more...)
		}
	}
	return documents, nil
}

func (y *yamlReader) documents(start, end int) ([]*Node, error) {
	if err := y.fits(start, end); err != nil {
		return nil, err
	}
	y.begin(start)
	var documents []*Node
	err := load(y.Text[start:end], func(from *yaml.Node) error {
		root, err := y.value(from, 0)
		if err == nil && root.kind != Null {
			documents = append(documents, root)
		}
		return err
	})
	if err != nil {
		return nil, y.explain(y.placed(err))
	}
	return documents, nil
}

// load has the library parse a text, and passes on the root of each document.
func load(text string, take func(root *yaml.Node) error) error {
	loader, err := yaml.NewLoader(strings.NewReader(withKnownDirectives(text)))
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err == nil && len(document.Content) > 0 {
			err = take(document.Content[0])
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// fits refuses a part of the text for which the library would need too much memory.
func (y *yamlReader) fits(start, end int) error {
	return roomAhead(y.Reading, y.Text[start:end], ",", "[", "{", "- ", "-\n", "-\r", "? ", ":", ":") // a key is a node too
}

// begin moves on to the part of the text whose nodes come next.
func (y *yamlReader) begin(start int) {
	y.start, y.cursor = start, cursor{offset: start}
	clear(y.anchors)
}

// placed gives an error of the library its place in the file.
func (y *yamlReader) placed(err error) error {
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		at := y.offset(syntax.Mark.Line, syntax.Mark.Column)
		return y.Errorf(at, at, "invalid YAML: %s", syntax.Message)
	}
	return err
}

func newYAMLReader(r *engine.Reading, d Dialect) *yamlReader {
	r.Comments("#")
	return &yamlReader{builder: newBuilder(r), Dialect: d, anchors: map[*yaml.Node]anchor{}}
}

type yamlReader struct {
	builder
	Dialect
	anchors map[*yaml.Node]anchor
	aliased int
	// start is the offset of the text that the library was given.
	start  int
	cursor cursor
}

type anchor struct {
	node *Node
	size int // the number of values in it, with aliases expanded
}

func (y *yamlReader) value(from *yaml.Node, depth int) (*Node, error) {
	start := y.offset(from.Line, from.Column)
	if err := y.room(depth, start); err != nil {
		return nil, err
	}
	before := y.nodes + y.aliased
	var n *Node
	var err error
	switch from.Kind {
	case yaml.AliasNode:
		return y.alias(from, start)
	case yaml.SequenceNode:
		n, err = y.list(from, start, depth)
	case yaml.MappingNode:
		n, err = y.mapping(from, start, depth)
	default:
		n = y.scalar(from, start)
	}
	if from.Anchor != "" {
		y.anchors[from] = anchor{n, y.nodes + y.aliased - before}
	}
	return n, err
}

func (y *yamlReader) alias(from *yaml.Node, start int) (*Node, error) {
	target, finished := y.anchors[from.Alias]
	if !finished {
		return nil, y.Errorf(start, start, "the alias *%s is used inside its own anchor", from.Value)
	}
	if y.aliased += target.size; y.aliased > maxAliased {
		return nil, y.Errorf(start, start, "aliases expand to more than the limit of %d values", maxAliased)
	}
	return y.share(target.node), nil
}

// share copies a node, so that it can take another key, but not what is below it.
func (y *yamlReader) share(original *Node) *Node {
	n := y.node(original.kind, int(original.start), int(original.end))
	n.value, n.children, n.index = original.value, original.children, original.index
	return n
}

func (y *yamlReader) list(from *yaml.Node, start, depth int) (*Node, error) {
	list := y.node(List, start, start)
	for _, content := range from.Content {
		if spliced, err := y.splice(list, content, depth); err != nil {
			return nil, err
		} else if spliced {
			continue
		}
		item, err := y.value(content, depth+1)
		if err != nil {
			return nil, err
		}
		y.scalarStatement(int(item.start), item)
		y.adopt(list, item)
	}
	return list, nil
}

func (y *yamlReader) mapping(from *yaml.Node, start, depth int) (*Node, error) {
	mapping := y.node(Map, start, start)
	var merged []*Node
	for i := 0; i+1 < len(from.Content); i += 2 {
		k, err := y.key(from.Content[i], depth)
		if err != nil {
			return nil, err
		}
		member, err := y.value(from.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		y.scalarStatement(k.start, member)
		if k.name == "<<" && from.Content[i].Style&quoted == 0 {
			merged = append(append(merged, member), member.Items()...)
		} else if err := y.add(mapping, k, member); err != nil {
			return nil, err
		}
	}
	for _, source := range merged {
		for _, member := range source.Members() {
			if mapping.member(member.key) == nil {
				_ = y.put(mapping, key{member.key, int(member.keyStart), int(member.keyEnd)}, y.share(member)) // the key is free
			}
		}
	}
	return mapping, nil
}

func (y *yamlReader) key(from *yaml.Node, depth int) (key, error) {
	if from.Kind == yaml.ScalarNode && from.Anchor == "" {
		start, end := y.extent(from, y.offset(from.Line, from.Column))
		return key{from.Value, start, end}, nil
	}
	n, err := y.value(from, depth+1)
	if err != nil {
		return key{}, err
	}
	return key{n.value, int(n.start), int(n.end)}, nil
}

func (y *yamlReader) scalarStatement(start int, n *Node) {
	if n.kind < List && start <= int(n.start) {
		y.Statement(start, int(n.end))
	}
}

func (y *yamlReader) scalar(from *yaml.Node, start int) *Node {
	start, end := y.extent(from, start)
	n := y.node(String, start, end)
	n.value = from.Value
	switch from.ShortTag() {
	case "!!null":
		n.kind, n.value = Null, ""
	case "!!int", "!!float":
		n.kind = Number
	case "!!bool":
		if from.Value != "" {
			n.kind = Bool
		}
	}
	return n
}
