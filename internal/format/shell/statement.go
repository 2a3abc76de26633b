package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// maxItems is the longest list for which a loop is followed item by item.
const maxItems = 12

// A flow is what the text around a statement means for it.
type flow struct {
	// conditional says that it runs only if a test comes out one way.
	conditional bool
	// uncertain says that variables may have other values by now, as in a loop, so that no test can be decided.
	uncertain bool
	// mayExit and mayReturn say that an exit or a return here need not be reached.
	mayExit, mayReturn bool

	unheeded bool
	mask     *engine.Note
	// followed says that other statements come after it, and lapse is the mask that it has for that reason alone.
	followed bool
	lapse    *engine.Note

	pipe                         []*model.Command
	input, inputFile, outputFile *model.Word
}

func (f flow) branch() flow {
	f.conditional, f.mayExit, f.mayReturn = true, true, true
	return f
}

// list follows statements in a row. Like every method that follows something, it returns the
// commands that write to the standard output of the whole.
func (p *process) list(stmts []*syntax.Stmt, f flow) []*model.Command {
	var commands []*model.Command
	for i, stmt := range stmts {
		if p.exited || p.returned || p.stopped {
			break
		}
		own := f
		if i+1 < len(stmts) && (p.errexit && !isList(stmt) || !readsStatus(stmts[i+1])) {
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
	f = p.redirect(stmt.Redirs, f)
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return p.simple(cmd, f)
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
		return p.forClause(cmd, f)
	case *syntax.WhileClause:
		f.uncertain = true
		p.list(cmd.Cond, f.tested())
		return p.list(cmd.Do, f.branch())
	case *syntax.TestClause:
		p.emit(append([]model.Word{{Text: model.Text{Value: "test", Span: p.script.At(cmd)}}}, p.testWords(cmd.X, f)...), p.env, f)
	case *syntax.DeclClause:
		p.declare(cmd, f)
	case *syntax.FuncDecl:
		p.define(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return p.statement(cmd.Stmt, f)
		}
	}
	return nil
}

func (p *process) define(decl *syntax.FuncDecl) {
	if decl.Name == nil {
		return
	}
	if p.functions == nil {
		p.functions = map[string]*function{}
	}
	fn := &function{script: p.script, decl: decl}
	p.functions[decl.Name.Value], p.declared = fn, append(p.declared, fn)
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

// chain follows a pipeline, or a list joined by && and ||.
func (p *process) chain(cmd *syntax.BinaryCmd, last flow) []*model.Command {
	links := []*syntax.BinaryCmd{cmd}
	for { // the parser nests to the left, as deep as the chain is long
		left, ok := links[len(links)-1].X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(cmd) {
			break
		}
		links = append(links, left)
	}
	slices.Reverse(links)
	if isPipe(cmd) {
		return p.pipeline(links, last)
	}
	flows := p.listFlows(links, last)
	commands := p.statement(links[0].X, flows[0])
	status, guarded := p.outcome(links[0].X, last), isTest(links[0].X)
	for i, link := range links {
		f := flows[i+1]
		if status == fails && link.Op == syntax.AndStmt || status == succeeds && link.Op == syntax.OrStmt {
			continue
		}
		if status == undecided {
			f.mayExit, f.mayReturn = true, true
			f.conditional = f.conditional || guarded || link.Op == syntax.OrStmt
		}
		commands = append(commands, p.statement(link.Y, f)...)
		if guarded = guarded || isTest(link.Y); status != undecided {
			status = p.outcome(link.Y, f)
		}
	}
	return commands
}

func isList(stmt *syntax.Stmt) bool {
	_, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

func (p *process) pipeline(links []*syntax.BinaryCmd, f flow) []*model.Command {
	stmt := links[0].X
	for _, link := range links {
		early := f
		early.outputFile = nil
		if !p.pipefail {
			early.mask = p.noteAt(link.OpPos, "the pipe hides its failure, as pipefail is not set")
			early.unheeded = f.unheeded || !isTest(link.Y)
		}
		f.pipe = p.subshell(func() []*model.Command { return p.statement(stmt, early) })
		stmt, f.input, f.inputFile = link.Y, nil, nil
	}
	return p.subshell(func() []*model.Command { return p.statement(stmt, f) })
}

func (p *process) ifClause(clause *syntax.IfClause, f flow) []*model.Command {
	var commands []*model.Command
	test := f.tested()
	if !p.canFail(clause) {
		test.mask = p.noteAt(clause.Position, "the `if` takes its failure, and no branch fails")
		test.unheeded = onlyPrints(clause)
	}
	paths := branches{process: p, from: p.dir}
	for ; clause != nil; clause = clause.Else {
		p.dir = paths.from
		test.conditional = f.conditional
		p.list(clause.Cond, test)
		status := succeeds
		if len(clause.Cond) > 0 {
			status = p.outcome(clause.Cond[len(clause.Cond)-1], f)
		}
		if status == undecided {
			f = f.branch()
		}
		if status != fails {
			commands = append(commands, paths.follow(clause.Then, f)...)
		}
		if status == succeeds {
			break
		}
	}
	paths.join()
	return commands
}

func (p *process) caseClause(clause *syntax.CaseClause, f flow) []*model.Command {
	var commands []*model.Command
	subject := p.word(clause.Word, f)
	if len(subject.From) > 0 {
		p.emit([]model.Word{{Text: model.Text{Value: "test", Span: subject.Span}}, subject}, p.env, f.tested())
	}
	paths := branches{process: p, from: p.dir}
	for _, item := range clause.Items {
		status := p.matches(subject, item.Patterns, f)
		if status == undecided {
			f = f.branch()
		}
		if status != fails {
			commands = append(commands, paths.follow(item.Stmts, f)...)
		}
		if status == succeeds && item.Op == syntax.Break {
			break
		}
	}
	paths.join()
	return commands
}

// branches starts each branch of a statement in the same directory, and goes on in the last one
// that a branch changed to.
type branches struct {
	*process
	from, to string
}

func (b *branches) follow(stmts []*syntax.Stmt, f flow) []*model.Command {
	b.dir = b.from
	commands := b.list(stmts, f)
	if b.dir != b.from && (len(stmts) == 0 || !leaves(stmts[len(stmts)-1])) {
		b.to = b.dir
	}
	return commands
}

func (b *branches) join() {
	if b.dir = b.from; b.to != "" {
		b.dir = b.to
	}
}

func (p *process) forClause(clause *syntax.ForClause, f flow) []*model.Command {
	f.mayExit, f.mayReturn, f.uncertain = true, true, true
	loop, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return p.list(clause.Do, f.branch())
	}
	var items []model.Word
	var from []*model.Command
	for _, word := range loop.Items {
		items = append(items, p.fields(word, f)...)
	}
	for _, item := range items {
		from = merged(from, item.From)
	}
	if len(items) == 0 || len(items) > maxItems || slices.ContainsFunc(items, isPattern) {
		p.forget(loop.Name.Value, from)
		return p.list(clause.Do, f.branch())
	}
	if isCount(items) { // a loop that tries again
		items = items[:1]
	}
	var commands []*model.Command
	for _, item := range items {
		p.set(loop.Name.Value, item)
		commands = append(commands, p.list(clause.Do, f.branch())...)
	}
	return commands
}
