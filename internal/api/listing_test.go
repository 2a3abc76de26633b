package api_test

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A listing has a line for each thing that some packages export.
type listing struct {
	lines []string
	// leaks are the lines that name an internal package, or whose type is not written.
	leaks []string

	pkg      string
	internal []string // the names of the current file's internal imports
}

func (l *listing) addPackage(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := path.Join(dir, entry.Name()); path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
			text, unread := os.ReadFile(name)
			err = cmp.Or(err, unread, l.addFile(name, string(text)))
		}
	}
	return err
}

func (l *listing) addFile(name, text string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	l.pkg, l.internal = file.Name.Name, nil
	for _, spec := range file.Imports {
		if imported := strings.Trim(spec.Path.Value, `"`); strings.Contains(imported+"/", "/internal/") {
			l.internal = append(l.internal, cmp.Or(spec.Name, ast.NewIdent(path.Base(imported))).Name)
		}
	}
	for node := range ast.Preorder(file) {
		if function, ok := node.(*ast.FuncType); ok {
			unname(function.Params)
			unname(function.Results)
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			l.addFunc(decl)
		case *ast.GenDecl:
			l.addGroup(decl)
		}
	}
	return nil
}

// unname drops the names of parameters, which no caller depends on.
func unname(list *ast.FieldList) {
	if list == nil {
		return
	}
	var fields []*ast.Field
	for _, field := range list.List {
		fields = append(fields, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(len(field.Names), 1))...)
	}
	list.List = fields
}

func (l *listing) add(text string, named ast.Node) {
	line := l.pkg + "." + text
	l.lines = append(l.lines, line)
	for node := range ast.Preorder(named) {
		if selector, ok := node.(*ast.SelectorExpr); ok && slices.Contains(l.internal, types.ExprString(selector.X)) {
			l.leaks = append(l.leaks, line)
		}
	}
}

func (l *listing) addFunc(decl *ast.FuncDecl) {
	name, kind := decl.Name.Name+typeParams(decl.Type.TypeParams), " "
	if decl.Recv != nil {
		receiver, pointer := strings.CutPrefix(types.ExprString(decl.Recv.List[0].Type), "*")
		if name = receiver + "." + name; pointer {
			kind = " pointer "
		}
	}
	if decl.Name.IsExported() && token.IsExported(name) {
		l.add(name+kind+types.ExprString(decl.Type), decl.Type)
	}
}

func typeParams(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var params []string
	for _, field := range list.List {
		for _, name := range field.Names {
			params = append(params, name.Name+" "+types.ExprString(field.Type))
		}
	}
	return "[" + strings.Join(params, ", ") + "]"
}

func (l *listing) addGroup(decl *ast.GenDecl) {
	var given *ast.ValueSpec // a constant with no value repeats the last that has one
	for position, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			l.addType(spec)
		case *ast.ValueSpec:
			if spec.Values != nil {
				given = spec
			}
			for i, name := range spec.Names {
				if name.IsExported() && decl.Tok == token.CONST {
					l.addConst(name.Name, given, i, position)
				} else if name.IsExported() {
					l.addVar(spec, i)
				}
			}
		}
	}
}

func (l *listing) addType(spec *ast.TypeSpec) {
	name := spec.Name.Name + typeParams(spec.TypeParams)
	switch structure, isStruct := spec.Type.(*ast.StructType); {
	case !spec.Name.IsExported():
	case spec.Assign.IsValid():
		l.add(name+" type = "+types.ExprString(spec.Type), spec)
	case isStruct:
		l.add(name+" type struct", spec.Name)
		l.addFields(spec.Name.Name, structure)
	default: // an interface is one line, since a new method breaks its implementations
		l.add(name+" type "+types.ExprString(spec.Type), spec)
	}
}

func (l *listing) addFields(owner string, structure *ast.StructType) {
	for _, field := range structure.Fields.List {
		// Others cannot name what is embedded under a name in small letters.
		if embedded := types.ExprString(field.Type); field.Names == nil && embedded != strings.ToLower(embedded) {
			l.add(owner+" embeds "+embedded, field.Type)
		}
		for _, name := range field.Names {
			if name.IsExported() {
				l.add(owner+"."+name.Name+" field "+types.ExprString(field.Type), field.Type)
			}
		}
	}
}

func (l *listing) addConst(name string, spec *ast.ValueSpec, i, position int) {
	if name += " const"; spec.Type != nil {
		name += " " + types.ExprString(spec.Type)
	}
	value := strings.ReplaceAll(types.ExprString(spec.Values[i]), "iota", strconv.Itoa(position))
	if result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, value); err == nil { // unless it names another constant
		value = result.Value.ExactString()
	}
	l.add(name+" = "+value, spec)
}

func (l *listing) addVar(spec *ast.ValueSpec, i int) {
	written := spec.Type
	if written == nil {
		written = typeOf(spec.Values[i])
	}
	if written == nil {
		l.leaks = append(l.leaks, l.pkg+"."+spec.Names[i].Name+", whose type must be written")
		return
	}
	l.add(spec.Names[i].Name+" var "+types.ExprString(written), written)
}

// typeOf returns the type that a value shows, or nil.
func typeOf(value ast.Expr) ast.Expr {
	switch value := value.(type) {
	case *ast.CompositeLit:
		return value.Type
	case *ast.UnaryExpr:
		if pointee := typeOf(value.X); pointee != nil && value.Op == token.AND {
			return &ast.StarExpr{X: pointee}
		}
	case *ast.CallExpr:
		if types.ExprString(value.Fun) == "errors.New" {
			return ast.NewIdent("error")
		}
	}
	return nil
}
