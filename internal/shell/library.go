package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Many scripts may source one library. What it only defines is indexed once, and looked up when it is used.

// minShared is the shortest run of definitions that is worth an index.
const minShared = 32

// A definitions is a run of statements that only define functions and give variables literal values.
type definitions struct {
	script     *script.Script
	start, end int // among the script's statements
	functions  map[string]*syntax.FuncDecl
	variables  map[string]*syntax.Assign
}

// borrowed are definitions that a shell has read in.
type borrowed struct {
	*definitions
	conditional bool
}

// libraries finds the definitions of a script, in order.
var libraries = &engine.Parser[[]*definitions]{Parse: func(r *engine.Reading) ([]*definitions, error) {
	f, err := script.Parser.Peek(r.File)
	if err != nil {
		return nil, err
	}
	var runs []*definitions
	for start, end := 0, 0; start < len(f.Stmts); start = end + 1 {
		for end = start; end < len(f.Stmts) && onlyDefines(f.Stmts[end]); {
			end++
		}
		if end-start >= minShared {
			runs = append(runs, index(f.Script, start, end))
		}
	}
	return runs, nil
}}

func onlyDefines(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.FuncDecl:
		return cmd.Name != nil
	case *syntax.CallExpr:
		return len(cmd.Args) == 0 && !stmt.Background && !slices.ContainsFunc(cmd.Assigns, func(a *syntax.Assign) bool {
			return a.Append || a.Index != nil || a.Array != nil || a.Value != nil && !script.IsLiteral(a.Value.Parts)
		})
	}
	return false
}

func index(s *script.Script, start, end int) *definitions {
	d := &definitions{s, start, end, map[string]*syntax.FuncDecl{}, map[string]*syntax.Assign{}}
	for _, stmt := range s.Stmts[start:end] {
		switch cmd := stmt.Cmd.(type) {
		case *syntax.FuncDecl:
			d.functions[cmd.Name.Value] = cmd
		case *syntax.CallExpr:
			for _, a := range cmd.Assigns {
				d.variables[a.Name.Value] = a
			}
		}
	}
	return d
}

// borrow does what following the definitions would do.
func (p *process) borrow(d *definitions, f flow) {
	p.spend(1+len(p.borrowed)+(len(p.functions)+len(p.variables)+len(p.env))/8, func() engine.Span { return d.script.At(d.script.Stmts[d.start]) })
	p.borrowed = append(slices.Clip(p.borrowed), borrowed{d, f.conditional})
	p.now = p.now.as(succeeds)
	for name := range p.functions {
		if d.functions[name] != nil {
			delete(p.functions, name)
		}
	}
	for name := range p.variables {
		if d.variables[name] != nil {
			p.bind(name, nil)
		}
	}
	for name := range p.env {
		if d.variables[name] != nil {
			p.export(name, p.variable(name).words[0])
		}
	}
}

// function returns the function of a name, or nil.
func (p *process) function(name string) *function {
	if fn := p.functions[name]; fn != nil {
		return fn
	}
	for _, b := range slices.Backward(p.borrowed) {
		if decl := b.functions[name]; decl != nil {
			return p.define(b.script, decl)
		}
	}
	return nil
}

// variable returns the shell's variable of a name, or nil.
func (p *process) variable(name string) *variable {
	if v := p.variables[name]; v != nil {
		return v
	}
	for _, b := range slices.Backward(p.borrowed) {
		if a := b.variables[name]; a != nil {
			outer := p.script
			p.script = b.script
			word := p.value(a, flow{conditional: b.conditional})
			p.script = outer
			return &variable{words: []model.Word{word}}
		}
	}
	return nil
}
