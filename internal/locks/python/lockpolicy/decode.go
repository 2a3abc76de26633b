package lockpolicy

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/BurntSushi/toml"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Place is where a table is written.
type Place struct{ node *tree.Node }

// At returns the span of a key's value, or failing that of the table.
func (p Place) At(keys ...string) engine.Span { return p.node.Get(keys...).Span().Or(p.node.Span()) }

// Item returns the span of one value in the list under a key.
func (p Place) Item(key string, i int) engine.Span {
	return p.node.Get(key).Item(i).Span().Or(p.At(key))
}

// A Fault is something wrong in a file that is sound TOML.
type Fault struct {
	Span engine.Span
	// Subject is the key or name at fault.
	Subject       string
	Message, Help string
}

// Error gives the place, the cause and the next step.
func (f Fault) Error() string {
	return fmt.Sprintf("%v; %s", engine.Problemf(f.Span, "%s", f.Message), f.Help)
}

type faults []Fault

func (f *faults) add(at engine.Span, subject, message, help string) {
	*f = append(*f, Fault{Span: at, Subject: subject, Message: message, Help: help})
}

// decode fills a struct strictly. The decoder knows no places, stops at its first complaint and
// takes a key in any letter case, so the shape is checked on the tree first.
func decode[T any](r *engine.Reading, root *tree.Node, into *T) faults {
	var found faults
	if schema := root.Get("schema"); schema.Kind() == tree.Number && schema.Value() != strconv.Itoa(Schema) {
		found.add(schema.Span(), "schema", fmt.Sprintf("this release of lockcheck reads schema %d, not %s", Schema, schema.Value()),
			"upgrade lockcheck, or correct the number")
		return found
	}
	if found.checkShape(root, reflect.TypeFor[T]()); len(found) > 0 {
		return found
	}
	if _, err := toml.Decode(r.Text, into); err != nil {
		found.add(r.File.Whole(), "toml", err.Error(), "correct the value")
	}
	return found
}

func (f *faults) checkShape(n *tree.Node, t reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if problem, wrong := errors.AsType[*engine.Problem](n.Want(kindOf(t))); wrong {
		f.add(problem.Span, n.Key().Value, problem.Message, writingHelp(t))
		return
	}
	for _, item := range n.Items() {
		f.checkShape(item, t.Elem())
	}
	if t.Kind() != reflect.Struct {
		for _, member := range n.Members() {
			f.checkShape(member, t.Elem())
		}
		return
	}
	keys, types := keysOf(t)
	for _, member := range n.Members() {
		key := member.Key()
		if i := slices.Index(keys, key.Value); i >= 0 {
			f.checkShape(member, types[i])
		} else {
			f.add(key.Span, key.Value, fmt.Sprintf("the key %q is not known here", key.Value), engine.Suggest(key.Value, keys))
		}
	}
}

func keysOf(t reflect.Type) (keys []string, types []reflect.Type) {
	for field := range t.Fields() {
		if key := field.Tag.Get("toml"); key != "-" {
			keys, types = append(keys, key), append(types, field.Type)
		}
	}
	return keys, types
}

func kindOf(t reflect.Type) tree.Kind {
	switch t.Kind() {
	case reflect.String:
		return tree.String
	case reflect.Bool:
		return tree.Bool
	case reflect.Int:
		return tree.Number
	case reflect.Slice:
		return tree.List
	default:
		return tree.Map
	}
}

func writingHelp(t reflect.Type) string {
	switch kind := kindOf(t); {
	case kind == tree.String:
		return "write one value, in quotes"
	case kind == tree.List && kindOf(t.Elem()) == tree.String:
		return `write it in brackets, as ["value"]`
	case kind == tree.List:
		return "start each of its tables with a header in double brackets"
	case kind == tree.Map:
		return "write it as a table, as the lock policy's reference shows"
	}
	return "write it without quotes"
}
