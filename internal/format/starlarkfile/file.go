// Package starlarkfile finds the calls in a file of Starlark, Bazel's language, without running it.
package starlarkfile

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"go.starlark.net/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// SizeLimit is the largest file that is opened.
const SizeLimit = 4 << 20

// A Call is one call of a function or method, wherever in the file it stands.
type Call struct {
	// Name is the function's own name, whatever the file calls it. A method's starts with a dot.
	Name string
	// From is the label of the file that the function is loaded from, if it is.
	From string
	Span engine.Span
	// Positional and Named are the arguments. Spread says that there may be more, as after **kwargs.
	Positional []Argument
	Named      map[string]Argument
	Spread     bool
}

// An Argument is a string or a list of strings, in which [expand.Outside] stands for what is computed.
type Argument struct {
	Texts []model.Text
	// Span takes in its name too.
	Span engine.Span
}

// Text returns the string, or the first of the list. It is zero for None.
func (a Argument) Text() model.Text {
	if len(a.Texts) == 0 {
		return model.Text{}
	}
	return a.Texts[0]
}

// A reader holds what is known part of the way through a file.
type reader struct {
	*engine.Reading
	calls []Call
	// globals and locals have the variables. A function's locals hide the globals.
	globals, locals map[string]value
	// last is the position that was placed last, so that a long line is not walked again and again.
	last       syntax.Position
	lastOffset int
}

// Parse returns the calls of a file.
func Parse(reading *engine.Reading) ([]Call, error) {
	r := &reader{Reading: reading, globals: map[string]value{}}
	r.Comments("#")
	file, err := new(syntax.FileOptions).Parse("", r.Text, 0)
	if fault, ok := errors.AsType[syntax.Error](err); ok {
		at := r.offset(fault.Pos)
		return nil, cmp.Or(format.Damage(reading), format.UnlessTemplate(reading, r.Errorf(at, at, "invalid Starlark: %s", fault.Msg)))
	} else if err != nil {
		return nil, err
	}
	r.locals = r.globals
	var functions []*syntax.DefStmt
	for _, statement := range file.Stmts {
		if def, ok := statement.(*syntax.DefStmt); ok {
			functions, r.globals[def.Name.Name] = append(functions, def), value{}
		} else {
			syntax.Walk(statement, r.visit)
		}
	}
	for _, def := range functions { // they run once all globals are set
		r.locals = map[string]value{}
		syntax.Walk(def, r.visit)
	}
	return r.calls, nil
}

func (r *reader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.LoadStmt:
		for i, local := range node.To {
			r.locals[local.Name] = value{function: node.From[i].Name, from: node.ModuleName()}
		}
	case *syntax.AssignStmt:
		name, plain := node.LHS.(*syntax.Ident)
		if !plain || node.Op != syntax.EQ {
			r.forget(node.LHS)
		} else if _, again := r.locals[name.Name]; again && node.OpPos.Col > int32(len(name.Name))+2 {
			r.forget(name) // it is indented, so a branch may decide which value holds
		} else {
			r.locals[name.Name] = r.eval(node.RHS, 0)
		}
	case *syntax.DefStmt:
		r.forget(node.Params...)
	case *syntax.ForStmt:
		r.forget(node.Vars)
	case *syntax.Comprehension:
		for _, clause := range node.Clauses {
			if loop, ok := clause.(*syntax.ForClause); ok {
				r.forget(loop.Vars)
			}
		}
	case *syntax.CallExpr:
		r.call(node)
	}
	return true
}

// forget makes computed the variables that some targets or parameters name.
func (r *reader) forget(targets ...syntax.Expr) {
	for _, target := range targets {
		if withDefault, ok := target.(*syntax.BinaryExpr); ok {
			target = withDefault.X
		}
		syntax.Walk(target, func(node syntax.Node) bool {
			if name, ok := node.(*syntax.Ident); ok {
				r.locals[name.Name] = value{}
			}
			return true
		})
	}
}

func (r *reader) call(node *syntax.CallExpr) {
	function, args := r.eval(node.Fn, 0), node.Args
	if method, ok := node.Fn.(*syntax.DotExpr); ok {
		function = value{function: "." + method.Name.Name}
	}
	if function.function == "maybe" && len(args) > 0 { // it calls its first argument with the rest
		function, args = r.eval(args[0], 0), args[1:]
	}
	c := Call{Name: function.function, From: function.from, Named: map[string]Argument{}}
	c.Span = r.File.Span(r.offset(node.Lparen), min(r.offset(node.Rparen)+1, len(r.Text)))
	if !strings.HasPrefix(c.Name, ".") {
		r.Statement(c.Span.Start, c.Span.End)
	}
	for _, arg := range args {
		if name, given := named(arg); name != "" {
			c.Named[name] = Argument{r.texts(given), r.span(arg)}
		} else if spread, ok := arg.(*syntax.UnaryExpr); ok && (spread.Op == syntax.STAR || spread.Op == syntax.STARSTAR) {
			c.Spread = true
		} else {
			c.Positional = append(c.Positional, Argument{r.texts(arg), r.span(arg)})
		}
	}
	r.calls = append(r.calls, c)
}

func named(arg syntax.Expr) (name string, given syntax.Expr) {
	if pair, ok := arg.(*syntax.BinaryExpr); ok && pair.Op == syntax.EQ {
		if key, ok := pair.X.(*syntax.Ident); ok {
			return key.Name, pair.Y
		}
	}
	return "", arg
}

// texts places each string at the expression that gives it, without its quotes.
func (r *reader) texts(expr syntax.Expr) (texts []model.Text) {
	exprs := []syntax.Expr{expr}
	if list, ok := expr.(*syntax.ListExpr); ok {
		exprs = list.List
	}
	for _, expr := range exprs {
		v, at := r.eval(expr, 0), r.span(expr)
		if v.isText && len(at.Text()) == len(v.text)+len(`""`) && at.Text()[1:len(v.text)+1] == v.text {
			at.Start, at.End = at.Start+1, at.End-1
		}
		for _, item := range v.list() {
			texts = append(texts, model.Text{Value: item.String(), Span: at})
		}
	}
	return texts
}

func (r *reader) span(node syntax.Node) engine.Span {
	from, to := node.Span()
	start := r.offset(from)
	at := r.File.Span(start, max(start, r.offset(to)))
	if strings.HasPrefix(r.Text[at.End:], "]") && strings.Count(at.Text(), "[") > strings.Count(at.Text(), "]") {
		at.End++ // package syntax ends an index before its bracket
	}
	return at
}

// offset turns a line and a count of code points into a byte offset.
func (r *reader) offset(at syntax.Position) int {
	if at.Line != r.last.Line {
		r.last.Line, r.last.Col, r.lastOffset = at.Line, 1, r.File.Line(max(1, int(at.Line))).Start
	}
	for ; r.last.Col < at.Col && r.lastOffset < len(r.Text); r.last.Col++ {
		_, size := utf8.DecodeRuneInString(r.Text[r.lastOffset:])
		r.lastOffset += size
	}
	for ; r.last.Col > at.Col && r.lastOffset > 0; r.last.Col-- {
		_, size := utf8.DecodeLastRuneInString(r.Text[:r.lastOffset])
		r.lastOffset -= size
	}
	return r.lastOffset
}
