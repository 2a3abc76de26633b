package tree

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/lockcheck/lockcheck/engine"
)

// origin is how a TOML table or array came to be, which decides what may be added to it later.
type origin uint8

const (
	sealed   origin = iota // written as a value
	implied                // named on the way to a [header]
	declared               // has its own [header] or [[header]]
	dotted                 // named on the way to a dotted key
)

// TOML reads a TOML document. A table with a header is placed at the header's last key.
func TOML(r *engine.Reading) (*Node, error) {
	r.Comments("#")
	if err := tomlRoom(r); err != nil {
		return nil, err
	}
	t := tomlReader{builder: newBuilder(r)}
	t.parser.Reset(unsafe.Slice(unsafe.StringData(r.Text), len(r.Text))) // it only reads
	root, err := t.document()
	if syntax, ok := errors.AsType[*unstable.ParserError](err); ok {
		at := len(r.Text)
		if len(syntax.Highlight) > 0 {
			at = int(t.parser.Range(syntax.Highlight).Offset)
		}
		err = r.Errorf(at, at, "invalid TOML: %s", syntax.Message)
	}
	if err != nil {
		return nil, t.explain(err)
	}
	return root, nil
}

// tomlRoom counts the parts of dotted keys line by line, since the URLs of a large lock have millions of dots.
func tomlRoom(r *engine.Reading) error {
	if len(r.Text) > maxAhead {
		for line := range strings.Lines(r.Text) {
			if err := roomAhead(r, line, "."); err != nil {
				return err
			}
		}
	}
	return roomAhead(r, r.Text, ",", "[", "{")
}

type tomlReader struct {
	builder
	parser unstable.Parser
}

func (t *tomlReader) document() (*Node, error) {
	root := t.node(Map, 0, 0)
	table, header := root, -1
	for t.parser.NextExpression() {
		var err error
		expression := t.parser.Expression()
		if expression.Kind == unstable.KeyValue {
			start, end := bounds(expression.Raw)
			t.Statement(start, end)
			if header >= 0 {
				t.Statement(header, end) // an ignore above a header silences the whole table
			}
			err = t.assign(table, expression, 0)
		} else if table, err = t.open(root, expression); err == nil {
			header = int(table.start)
		}
		if err != nil {
			return nil, err
		}
	}
	return root, t.parser.Error()
}

// open returns the table that a [header] or [[header]] starts.
func (t *tomlReader) open(root *Node, header *unstable.Node) (*Node, error) {
	parent, k, err := t.descend(root, header.Key(), implied)
	if err != nil {
		return nil, err
	}
	table, existing := t.table(k, declared), parent.member(k.name)
	switch {
	case header.Kind == unstable.Table && existing.Kind() == Map && existing.origin == implied:
		existing.origin, existing.start, existing.end = declared, table.start, table.end
		return existing, nil
	case header.Kind == unstable.Table:
		return table, t.put(parent, k, table)
	case existing.Kind() == List && existing.origin == declared:
		existing.children = append(existing.children, table)
		return table, nil
	}
	list := t.node(List, k.start, k.end)
	list.origin, list.children = declared, []*Node{table}
	return table, t.put(parent, k, list)
}

func (t *tomlReader) table(k key, from origin) *Node {
	table := t.node(Map, k.start, k.end)
	table.origin = from
	return table
}

// descend follows all parts of a key but the last, making the tables that are missing.
func (t *tomlReader) descend(table *Node, parts unstable.Iterator, from origin) (*Node, key, error) {
	for depth := 1; ; depth++ {
		parts.Next()
		name, start, end := t.text(parts.Node())
		k := key{name, start, end}
		if err := t.room(depth, start); err != nil || parts.IsLast() {
			return table, k, err
		}
		next := table.member(name)
		switch {
		case next == nil:
			next = t.table(k, from)
			if err := t.put(table, k, next); err != nil {
				return nil, k, err
			}
		case next.origin == sealed, from == dotted && next.origin == declared:
			return nil, k, t.repeated(k, next)
		case next.kind == List:
			next = next.children[len(next.children)-1]
		}
		table = next
	}
}

func (t *tomlReader) assign(table *Node, pair *unstable.Node, depth int) error {
	parent, k, err := t.descend(table, pair.Key(), dotted)
	if err != nil {
		return err
	}
	value, err := t.value(pair.Value(), k, depth+1)
	if err != nil {
		return err
	}
	return t.put(parent, k, value)
}

// value converts a value. The parser gives no place for an array, which takes that of its key.
func (t *tomlReader) value(value *unstable.Node, k key, depth int) (*Node, error) {
	if err := t.room(depth, k.start); err != nil {
		return nil, err
	}
	switch value.Kind {
	case unstable.Array:
		list := t.node(List, k.start, k.end)
		for items := value.Children(); items.Next(); {
			item, err := t.value(items.Node(), k, depth+1)
			if err != nil {
				return nil, err
			}
			t.adopt(list, item)
		}
		return list, nil
	case unstable.InlineTable:
		start, end := bounds(value.Raw)
		table := t.node(Map, start, end)
		for pairs := value.Children(); pairs.Next(); {
			if err := t.assign(table, pairs.Node(), depth); err != nil {
				return nil, err
			}
		}
		return table, nil
	}
	text, start, end := t.text(value)
	scalar := t.node(tomlKind(value.Kind), start, end)
	scalar.value = text
	return scalar, nil
}

func tomlKind(kind unstable.Kind) Kind {
	switch kind {
	case unstable.String:
		return String
	case unstable.Bool:
		return Bool
	case unstable.Integer, unstable.Float:
		return Number
	default:
		return Date
	}
}

// text returns the content of a key or scalar and its place without quotes. The content shares
// the file's memory unless it has escapes.
func (t *tomlReader) text(n *unstable.Node) (text string, start, end int) {
	start, end = bounds(n.Raw)
	switch raw := t.Text[start:end]; {
	case len(raw) == len(n.Data): // bare
		return raw, start, end
	case strings.HasPrefix(raw, `"""`), strings.HasPrefix(raw, "'''"):
		start, end = start+3, end-3
	case strings.HasPrefix(raw, `"`), strings.HasPrefix(raw, "'"):
		start, end = start+1, end-1
	}
	if text = t.Text[start:end]; len(text) != len(n.Data) { // every escape is longer than what it stands for
		text = string(n.Data)
	}
	return text, start, end
}

func bounds(r unstable.Range) (start, end int) { return int(r.Offset), int(r.Offset + r.Length) }
