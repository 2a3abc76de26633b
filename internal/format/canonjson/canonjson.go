// Package canonjson writes parts of a tree exactly as Python and PHP write JSON, for the tools that
// record a hash of their manifest. Go's own encoder differs from both in spacing and escapes.
package canonjson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Value is a node of a tree, or an object, array or string put together from several. The zero
// Value is null.
type Value struct {
	kind    tree.Kind
	scalar  string
	members []Member
	items   []Value
}

// A Member is one key of an object with its value.
type Member struct {
	Key   string
	Value Value
}

// Of returns the value of a node. An absent node is null.
func Of(n *tree.Node) Value {
	switch n.Kind() {
	case tree.Map:
		return Object(Members(n)...)
	case tree.List:
		return Array(Items(n)...)
	case tree.Bool:
		return Value{kind: tree.Bool, scalar: strconv.FormatBool(n.True())}
	}
	return Value{kind: n.Kind(), scalar: n.Value()}
}

// Or returns the value of a node, or fallback if the node is absent.
func Or(n *tree.Node, fallback Value) Value {
	if n == nil {
		return fallback
	}
	return Of(n)
}

// Members returns the members of a map, in the order of the file.
func Members(n *tree.Node) []Member {
	var members []Member
	for _, member := range n.Members() {
		members = append(members, Member{member.Key().Value, Of(member)})
	}
	return members
}

// Pick returns those of the named members that a map has, in the order of the names.
func Pick(n *tree.Node, keys ...string) []Member {
	var members []Member
	for _, key := range keys {
		if member := n.Get(key); member != nil {
			members = append(members, Member{key, Of(member)})
		}
	}
	return members
}

// Items returns the items of a list.
func Items(n *tree.Node) []Value {
	var items []Value
	for _, item := range n.Items() {
		items = append(items, Of(item))
	}
	return items
}

// Object returns an object with the members in that order.
func Object(members ...Member) Value { return Value{kind: tree.Map, members: members} }

// Array returns an array.
func Array(items ...Value) Value { return Value{kind: tree.List, items: items} }

// String returns a string.
func String(text string) Value { return Value{kind: tree.String, scalar: text} }

// Python returns what json.dumps(v, sort_keys=True) does.
func Python(v Value) []byte { return dialect{comma: ", ", colon: ": "}.value(nil, v) }

// CompactPython returns what json.dumps(v, sort_keys=True, separators=(",", ":")) does.
func CompactPython(v Value) []byte { return dialect{comma: ",", colon: ":"}.value(nil, v) }

// PHP returns what json_encode does with a value that json_decode made into arrays. Keys keep their
// order, and an object that is empty or keyed "0", "1" and so on becomes a list.
func PHP(v Value) []byte { return dialect{comma: ",", colon: ":", php: true}.value(nil, v) }

type dialect struct {
	comma, colon string
	php          bool
}

func (d dialect) value(out []byte, v Value) []byte {
	switch v.kind {
	case tree.Map:
		return d.object(out, v.members)
	case tree.List:
		return d.array(out, v.items)
	case tree.String, tree.Date:
		return d.quote(out, v.scalar)
	case tree.Number:
		return append(out, d.number(v.scalar)...)
	case tree.Bool:
		return append(out, v.scalar...)
	}
	return append(out, "null"...)
}

func (d dialect) array(out []byte, items []Value) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, d.comma...)
		}
		out = d.value(out, item)
	}
	return append(out, ']')
}

func (d dialect) object(out []byte, members []Member) []byte {
	if !d.php {
		members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
	} else if items, ok := asList(members); ok {
		return d.array(out, items)
	}
	out = append(out, '{')
	for i, member := range members {
		if i > 0 {
			out = append(out, d.comma...)
		}
		out = d.value(append(d.quote(out, member.Key), d.colon...), member.Value)
	}
	return append(out, '}')
}

// asList returns the values of an object that PHP cannot tell from a list.
func asList(members []Member) ([]Value, bool) {
	var items []Value
	for i, member := range members {
		if member.Key != strconv.Itoa(i) {
			return nil, false
		}
		items = append(items, member.Value)
	}
	return items, true
}

func (d dialect) quote(out []byte, text string) []byte {
	const escaped, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	const del = 0x7f
	out = append(out, '"')
	for _, c := range text {
		switch i := strings.IndexRune(escaped, c); {
		case i >= 0:
			out = append(out, '\\', letters[i])
		case c == '/' && d.php:
			out = append(out, `\/`...)
		case c >= ' ' && c < del, c == del && d.php:
			out = append(out, byte(c))
		default:
			for _, unit := range utf16.AppendRune(nil, c) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return append(out, '"')
}

// number respells a JSON or TOML number, since both languages write the value and not its text.
func (d dialect) number(text string) string {
	if integer, err := strconv.ParseInt(text, 0, 64); err == nil {
		return strconv.FormatInt(integer, 10)
	}
	float, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(float, 'e', -1, 64), "e")
	exponent, _ := strconv.Atoi(power) // Infinities have none, and fall through as they are.
	plain := strconv.FormatFloat(float, 'f', -1, 64)
	switch {
	case d.php && (exponent < -4 || exponent >= 17):
		return fmt.Sprintf("%se%+d", withFraction(mantissa), exponent)
	case d.php:
		return plain
	case exponent < -4 || exponent >= 16:
		return mantissa + "e" + power
	}
	return withFraction(plain)
}

func withFraction(digits string) string {
	if strings.Contains(digits, ".") {
		return digits
	}
	return digits + ".0"
}
