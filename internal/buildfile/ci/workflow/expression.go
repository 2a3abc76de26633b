package workflow

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// maxExpression is the length beyond which an expression is not evaluated.
const maxExpression = 2000

// An operand is the value of an expression. Its kind is tree.Absent if that is not known.
type operand struct {
	expand.Value
	kind tree.Kind
	// node is a list or mapping of the matrix, and context the name of a context such as env.
	node    *tree.Node
	context string
	// decoded says that the node comes from fromJSON, and so has no place in a file.
	decoded bool
}

func unknown(name string) operand { return operand{Value: expand.Missing(name)} }

func boolean(b bool) operand {
	return operand{Value: expand.Value{Text: strconv.FormatBool(b)}, kind: tree.Bool}
}

// truth returns whether the operand counts as true, and whether that is known.
func (o operand) truth() (is, known bool) {
	switch o.kind {
	case tree.Absent:
		return false, false
	case tree.Bool:
		return strings.EqualFold(o.Text, "true"), true
	case tree.Number:
		return o.Text != "0", true
	case tree.String:
		return o.Text != "", o.Text != expand.Outside
	}
	return o.kind != tree.Null, true
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'(?:[^']|'')*'|-?[0-9][0-9.]*|[A-Za-z_][\w-]*|&&|\|\||[=!<>]=|\S`)
})

// An expression is evaluated as it is parsed. What it does not understand is unknown.
type expression struct {
	*evaluator
	tokens []string
	failed bool
}

// evaluate takes an expression with its delimiters.
func (e *evaluator) evaluate(delimited string) operand {
	source := strings.TrimSpace(delimited[len("${{") : len(delimited)-len("}}")])
	if len(source) > maxExpression {
		return unknown("a long expression")
	}
	x := expression{evaluator: e, tokens: tokenPattern().FindAllString(source, -1)}
	result := x.or()
	if x.failed || len(x.tokens) > 0 {
		return unknown(source)
	}
	return result
}

func (x *expression) next() string {
	if len(x.tokens) == 0 {
		x.failed = true
		return "null"
	}
	token := x.tokens[0]
	x.tokens = x.tokens[1:]
	return token
}

func (x *expression) accept(token string) bool {
	found := len(x.tokens) > 0 && x.tokens[0] == token
	if found {
		x.next()
	}
	return found
}

func (x *expression) expect(token string) { x.failed = !x.accept(token) || x.failed }

func (x *expression) or() operand  { return x.chain("||", true, x.and) }
func (x *expression) and() operand { return x.chain("&&", false, x.comparison) }

// chain gives the first operand whose truth is decisive, or else the last.
func (x *expression) chain(operator string, decisive bool, part func() operand) operand {
	left := part()
	for x.accept(operator) {
		right := part()
		is, known := left.truth()
		if !known {
			if is, known = x.guess(); known && !is {
				left = operand{kind: tree.Null}
			}
		}
		if !known {
			left = unknown(left.Missing)
		} else if is != decisive {
			left = right
		}
	}
	return left
}

func (x *expression) comparison() operand {
	left := x.unary()
	equal := x.accept("==")
	if !equal && !x.accept("!=") {
		return left
	}
	right := x.unary()
	switch {
	case !left.Known():
		return unknown(left.Missing)
	case !right.Known():
		return unknown(right.Missing)
	case left.kind != right.kind && (left.kind == tree.Bool || right.kind == tree.Bool):
		return unknown("a comparison of different types")
	}
	return boolean(strings.EqualFold(left.Text, right.Text) == equal)
}

func (x *expression) unary() operand {
	if x.accept("!") {
		inner := x.unary()
		if is, known := inner.truth(); known {
			return boolean(!is)
		}
		return unknown(inner.Missing)
	}
	result := x.primary()
	for {
		switch {
		case x.accept("."):
			result = x.member(result, x.next())
		case x.accept("["):
			key := x.or()
			x.expect("]")
			x.failed = x.failed || !key.Known()
			result = x.member(result, key.Text)
		default:
			return result
		}
	}
}

func (x *expression) primary() operand {
	switch token := x.next(); {
	case token == "(":
		inner := x.or()
		x.expect(")")
		return inner
	case token == "null":
		return operand{kind: tree.Null}
	case token == "true", token == "false":
		return boolean(token == "true")
	case len(token) > 1 && token[0] == '\'':
		return operand{Value: expand.Value{Text: strings.ReplaceAll(token[1:len(token)-1], "''", "'")}, kind: tree.String}
	case strings.ContainsAny(token[:1], "-0123456789"):
		return operand{Value: expand.Value{Text: token}, kind: tree.Number}
	case x.accept("("):
		return x.call(token)
	default:
		return operand{Value: expand.Missing(token), context: token}
	}
}

func (x *expression) call(function string) operand {
	var args []operand
	for !x.failed && !x.accept(")") {
		args = append(args, x.or())
		x.accept(",")
	}
	if strings.EqualFold(function, "format") && len(args) > 0 {
		return operand{Value: formatted(args[0].Value, args[1:]), kind: tree.String}
	}
	if strings.EqualFold(function, "fromJSON") && len(args) == 1 && args[0].Known() {
		if node, err := jsonText.Peek(engine.NewFile("", []byte(args[0].Text))); err == nil {
			return decoded(node, args[0].Origins)
		}
	}
	tests := map[string]func(string, string) bool{"contains": strings.Contains, "startswith": strings.HasPrefix, "endswith": strings.HasSuffix}
	if test := tests[strings.ToLower(function)]; test != nil && len(args) == 2 && args[0].Known() && args[1].Known() {
		return boolean(test(strings.ToLower(args[0].Text), strings.ToLower(args[1].Text)))
	}
	return unknown(function + "(…)")
}

var jsonText = &engine.Parser[*tree.Node]{Parse: tree.JSON}

// decoded returns a part of a JSON text that was set at some places.
func decoded(node *tree.Node, origins []engine.Note) operand {
	result := operand{Value: expand.Value{Text: node.Value()}, kind: node.Kind(), node: node, decoded: true}
	switch node.Kind() {
	case tree.Null:
		result.Text = ""
	case tree.List, tree.Map:
		result.Value = expand.Missing("fromJSON(…)")
	}
	result.Origins = origins
	return result
}

func formatted(pattern expand.Value, args []operand) expand.Value {
	rest := pattern.Text
	result := expand.Value{Missing: pattern.Missing}
	for {
		before, after, found := strings.Cut(rest, "{")
		result.Append(expand.Value{Text: before})
		if !found {
			return result
		}
		number, after, _ := strings.Cut(after, "}")
		i, err := strconv.Atoi(number)
		if err != nil || i < 0 || i >= len(args) {
			return expand.Missing("format(…)")
		}
		result.Append(args[i].Value)
		rest = after
	}
}
