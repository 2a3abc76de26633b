package bake

import (
	"iter"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// maxLookups bounds the work on one value, and so ends variables that refer to each other.
const maxLookups = 200

// A scope has the definitions of variables. That of one with no default is nil.
type scope map[string]hclsyntax.Expression

// An evaluator knows literals, templates and variables. HCL's own runs loops without a limit.
type evaluator struct {
	*reader
	run     scope
	lookups int
}

// value returns false for null, which leaves an argument at the Dockerfile's default.
func (e *evaluator) value(expr hclsyntax.Expression) (value expand.Value, set bool) {
	switch x := e.follow(expr).(type) {
	case nil:
		return value, false
	case *hclsyntax.TemplateWrapExpr:
		return e.value(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		for _, part := range x.Parts {
			text, _ := e.value(part)
			value.Append(text)
		}
		return value, true
	case *hclsyntax.LiteralValueExpr:
		text, err := convert.Convert(x.Val, cty.String)
		if err != nil || text.IsNull() {
			return value, false
		}
		return expand.Value{Text: text.AsString()}, true
	case *hclsyntax.ScopeTraversalExpr:
		return expand.Missing(x.Traversal.RootName()), true
	}
	return expand.Missing("an expression"), true
}

// follow returns what a variable, or a member of one, is defined as. Anything else is returned as it is.
func (e *evaluator) follow(expr hclsyntax.Expression) hclsyntax.Expression {
	use, ok := expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return expr
	}
	defined := e.run[use.Traversal.RootName()]
	if defined == nil {
		defined = e.variables[use.Traversal.RootName()]
	}
	for _, step := range use.Traversal[1:] {
		field, _ := step.(hcl.TraverseAttr)
		defined = member(defined, field.Name)
	}
	if e.lookups++; defined == nil || e.lookups > maxLookups {
		return expr
	}
	return e.follow(defined)
}

func attribute(body *hclsyntax.Body, name string) hclsyntax.Expression {
	if found := body.Attributes[name]; found != nil {
		return found.Expr
	}
	return nil
}

func items(expr hclsyntax.Expression) []hclsyntax.Expression {
	if list, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		return list.Exprs
	}
	return nil
}

// members yields those members of an object whose key is written out.
func members(expr hclsyntax.Expression) iter.Seq2[string, hclsyntax.Expression] {
	return func(yield func(string, hclsyntax.Expression) bool) {
		object, ok := expr.(*hclsyntax.ObjectConsExpr)
		for i := 0; ok && i < len(object.Items); i++ {
			if name := keyOf(object.Items[i].KeyExpr); name != "" {
				ok = yield(name, object.Items[i].ValueExpr)
			}
		}
	}
}

func member(object hclsyntax.Expression, name string) hclsyntax.Expression {
	for key, value := range members(object) {
		if key == name {
			return value
		}
	}
	return nil
}

func keyOf(expr hclsyntax.Expression) string {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		if quoted, ok := key.Wrapped.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() {
			name, _ := (&evaluator{}).value(quoted)
			return name.Text
		}
	}
	return hcl.ExprAsKeyword(expr)
}
