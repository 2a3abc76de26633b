package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// maxItems is the longest list for which a loop is followed item by item.
const maxItems = 12

// A flow is what the text around a statement means for it.
type flow struct {
	// conditional says that it runs only if a test comes out one way.
	conditional bool
	// valuesUnknown says that variables may have other values by now, as in a loop, so that no test can be decided.
	valuesUnknown bool
	// mayExit and mayReturn say that an exit or a return here need not be reached.
	mayExit, mayReturn bool

	// exempt says that its status is being tested, which turns `set -e` off all the way down.
	exempt bool
	// assigns says that it only assigns, and so has the status of a $(…) in it.
	assigns  bool
	unheeded bool
	mask     *engine.Note
	// followed says that other statements come after it, and carriesOn is the mask that it has for that reason alone.
	followed  bool
	carriesOn *engine.Note

	// piped says that the next command of a pipeline reads its output.
	piped                        bool
	pipe                         []*model.Command
	input, inputFile, outputFile *model.Word
}

func (f flow) branch() flow {
	f.conditional, f.mayExit, f.mayReturn = true, true, true
	return f
}

// list follows statements in a row. Like every method that follows something, it returns the
// commands that write to the standard output of the whole. Of those that shared has, it borrows the result.
func (p *process) list(stmts []*syntax.Stmt, f flow, shared ...*definitions) []*model.Command {
	var commands []*model.Command
	for i := 0; i < len(stmts) && !p.exited && !p.returned && !p.stopped; i++ {
		if len(shared) > 0 && shared[0].start == i && !p.allexport {
			p.borrow(shared[0], f)
			i, shared = shared[0].end-1, shared[1:]
			continue
		}
		stmt, own := stmts[i], f
		if i+1 < len(stmts) && (p.stops(f) && !isList(stmt) || !readsStatus(stmts[i+1])) {
			own = p.followed(stmt, f)
		}
		commands = append(commands, p.statement(stmt, own)...)
	}
	return commands
}

func (p *process) statement(stmt *syntax.Stmt, f flow) []*model.Command {
	if p.depth++; p.depth > maxDepth {
		p.stop(p.script.At(stmt), engine.Doubtful, "the script nests past the limit of %d levels, so the rest of its job is not checked", maxDepth)
	}
	defer func() { p.depth-- }()
	if !p.spend(1, func() engine.Span { return p.script.At(stmt) }) {
		return nil
	}
	if stmt.Background {
		f.mask = p.note(stmt, "it runs in the background")
	}
	if stmt.Negated && !f.exempt {
		f.mask, f.unheeded = p.note(stmt, "the ! turns its failure into success"), true
	}
	f.exempt = f.exempt || stmt.Negated
	if stmt.Background {
		defer func() { p.now = p.now.as(unknown) }()
		return p.subshell(func() []*model.Command { return p.command(stmt, f) })
	}
	commands := p.command(stmt, f)
	if stmt.Negated {
		p.now = p.now.not()
	}
	if hasOwnStatus(stmt) {
		p.leaveOnFailure(f)
	}
	return commands
}

// hasOwnStatus reports whether `set -e` looks at a statement as a whole, and not only at those in it.
func hasOwnStatus(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isPipe(cmd)
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause, *syntax.ArithmCmd:
		return true
	}
	return false
}

func (p *process) command(stmt *syntax.Stmt, f flow) []*model.Command {
	last := p.now
	p.last = last
	f = p.redirect(stmt.Redirs, f)
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		commands := p.simple(cmd, f)
		p.testStatus(cmd, last)
		p.leave(cmd, last)
		return commands
	case *syntax.BinaryCmd:
		return p.chain(cmd, f)
	case *syntax.Block:
		return p.list(cmd.Stmts, f)
	case *syntax.Subshell:
		return p.subshell(func() []*model.Command { return p.list(cmd.Stmts, f) })
	case *syntax.IfClause:
		return p.ifClause(cmd, f)
	case *syntax.CaseClause:
		return p.caseClause(cmd, f)
	case *syntax.ForClause:
		return p.looping(func() []*model.Command { return p.forClause(cmd, f) })
	case *syntax.WhileClause:
		return p.whileClause(cmd, f)
	case *syntax.TestClause:
		p.emit(append([]model.Word{{Text: model.Text{Value: "test", Span: p.script.At(cmd)}}}, p.testWords(cmd.X, f)...), p.env, f)
		p.testStatus(cmd, last)
	case *syntax.ArithmCmd:
		p.arithmetic(cmd, f)
		p.testStatus(cmd, last)
	case *syntax.DeclClause:
		p.declare(cmd, f)
		p.now = p.now.as(succeeds)
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			p.declared = append(p.declared, p.define(p.script, cmd))
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return p.statement(cmd.Stmt, f)
		}
	}
	return nil
}

func (p *process) define(s *script.Script, decl *syntax.FuncDecl) *function {
	if p.functions == nil {
		p.functions = map[string]*function{}
	}
	fn := &function{script: s, decl: decl}
	p.functions[decl.Name.Value] = fn
	return fn
}

func (p *process) redirect(redirects []*syntax.Redirect, f flow) flow {
	for _, r := range redirects {
		if r.N != nil && r.N.Value != "0" && r.N.Value != "1" {
			continue
		}
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			f.outputFile = new(p.word(r.Word, flow{}))
		case syntax.RdrIn:
			f.inputFile = new(p.word(r.Word, flow{}))
			f.pipe = f.inputFile.From // < <(command)
		case syntax.WordHdoc:
			f.input = new(p.word(r.Word, flow{}))
		case syntax.Hdoc, syntax.DashHdoc:
			f.input = new(p.document(r.Hdoc))
		}
	}
	return f
}
