package rules_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// ruleNamers are the methods and fields that take the name of a rule. A misspelt one is never running.
var ruleNamers = []string{"Running", "Reported", "Cite", "UnhashedBy", "Rule"}

func TestRuleNamesInTheCodeExist(t *testing.T) {
	all, files, checked := registry(t), token.NewFileSet(), 0
	for _, root := range []string{".", "../inputs", "../internal"} {
		err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.Contains(name, "testdata") {
				return err
			}
			file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			for node := range ast.Preorder(file) {
				if literal := ruleNameIn(node); literal != nil {
					checked++
					if rule, _ := strconv.Unquote(literal.Value); all.Rule(rule) == nil || all.Rule(rule).Name != rule {
						t.Errorf("%s: no rule is named %s", files.Position(literal.Pos()), literal.Value)
					}
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 {
		t.Error("no name was found, so nothing was checked")
	}
}

// ruleNameIn returns the string that a call, a field of a literal or an assignment gives to one of ruleNamers.
func ruleNameIn(node ast.Node) *ast.BasicLit {
	var target, value ast.Expr
	switch n := node.(type) {
	case *ast.CallExpr:
		if len(n.Args) > 0 {
			target, value = n.Fun, n.Args[0]
		}
	case *ast.KeyValueExpr:
		target, value = n.Key, n.Value
	case *ast.AssignStmt:
		target, value = n.Lhs[0], n.Rhs[0]
	}
	if selector, ok := target.(*ast.SelectorExpr); ok {
		target = selector.Sel
	}
	name, named := target.(*ast.Ident)
	if literal, ok := value.(*ast.BasicLit); ok && named && literal.Kind == token.STRING && slices.Contains(ruleNamers, name.Name) {
		return literal
	}
	return nil
}
