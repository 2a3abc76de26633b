package starlarkfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.starlark.net/syntax"

	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// Past these limits a value counts as computed.
const (
	maxDepth = 32
	maxItems = 32
)

// A value is what an expression plainly comes to. The zero value is one that is computed.
type value struct {
	text   string
	isText bool
	// items are those of a list or tuple, and empty for None.
	items []value
	// fields are those of a dict or struct.
	fields map[string]value
	// function names a function, and from the file that has it.
	function, from string
}

func (v value) String() string {
	if !v.isText {
		return expand.Outside
	}
	return v.text
}

func (v value) list() []value {
	if v.items == nil {
		return []value{v}
	}
	return v.items
}

func joined(parts ...string) value {
	var sum expand.Value
	for _, part := range parts {
		sum.Append(expand.Value{Text: part})
	}
	return value{text: sum.Text, isText: true}
}

func (r *reader) eval(expr syntax.Expr, depth int) value {
	if depth++; depth > maxDepth {
		return value{}
	}
	switch expr := expr.(type) {
	case *syntax.Literal:
		if text, ok := expr.Value.(string); ok {
			return joined(text)
		}
		return joined(expr.Raw)
	case *syntax.Ident:
		return r.variable(expr.Name)
	case *syntax.ParenExpr:
		return r.eval(expr.X, depth)
	case *syntax.ListExpr:
		return r.sequence(expr.List, depth)
	case *syntax.TupleExpr:
		return r.sequence(expr.List, depth)
	case *syntax.DictExpr:
		fields := map[string]value{}
		for _, item := range expr.List {
			if entry, ok := item.(*syntax.DictEntry); ok {
				fields[r.eval(entry.Key, depth).String()] = r.eval(entry.Value, depth)
			}
		}
		delete(fields, expand.Outside)
		return value{fields: fields}
	case *syntax.IndexExpr:
		return r.eval(expr.X, depth).fields[r.eval(expr.Y, depth).String()]
	case *syntax.DotExpr:
		return r.eval(expr.X, depth).fields[expr.Name.Name]
	case *syntax.BinaryExpr:
		return operate(r.eval(expr.X, depth), expr.Op, r.eval(expr.Y, depth))
	case *syntax.CallExpr:
		return r.result(expr, depth)
	}
	return value{}
}

func (r *reader) variable(name string) value {
	if v, ok := r.locals[name]; ok {
		return v
	} else if v, ok := r.globals[name]; ok {
		return v
	} else if name == "None" {
		return value{items: []value{}}
	}
	return value{function: name}
}

func (r *reader) sequence(exprs []syntax.Expr, depth int) value {
	if len(exprs) > maxItems {
		return value{}
	}
	items := make([]value, len(exprs))
	for i, expr := range exprs {
		items[i] = r.eval(expr, depth)
	}
	return value{items: items}
}

func operate(left value, operator syntax.Token, right value) value {
	switch {
	case operator == syntax.PLUS && (left.isText || right.isText):
		return joined(left.String(), right.String())
	case operator == syntax.PLUS && len(left.list())+len(right.list()) <= maxItems:
		return value{items: slices.Concat(left.list(), right.list())}
	case operator == syntax.PERCENT && left.isText:
		pieces, items := strings.Split(strings.ReplaceAll(left.text, "%d", "%s"), "%s"), right.list()
		for i := range pieces[1:] {
			item := value{}
			if i < len(items) {
				item = items[i]
			}
			pieces[i+1] = item.String() + pieces[i+1]
		}
		return joined(pieces...)
	}
	return value{}
}

// result knows the few calls that only put plain values together.
func (r *reader) result(call *syntax.CallExpr, depth int) value {
	arguments := func() map[string]value {
		fields := map[string]value{}
		for i, arg := range call.Args {
			name, given := named(arg)
			fields[cmp.Or(name, strconv.Itoa(i))] = r.eval(given, depth)
		}
		return fields
	}
	if method, ok := call.Fn.(*syntax.DotExpr); ok && method.Name.Name == "format" {
		return formatted(r.eval(method.X, depth).String(), arguments())
	}
	switch r.eval(call.Fn, depth).function {
	case "struct", "dict":
		return value{fields: arguments()}
	case "use_repo_rule":
		given := arguments()
		return value{function: given["1"].text, from: given["0"].text}
	}
	return value{}
}

func formatted(template string, arguments map[string]value) value {
	pieces := strings.Split(template, "{")
	for i, piece := range pieces[1:] {
		name, rest, _ := strings.Cut(piece, "}")
		pieces[i+1] = arguments[cmp.Or(name, strconv.Itoa(i))].String() + rest
	}
	return joined(pieces...)
}
