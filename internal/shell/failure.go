package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file works out what becomes of a command's failure.

const (
	// harmless commands do not fail, so one that follows || swallows the failure.
	harmless   argv.Set = "true : echo printf cat sleep rm ls tee touch warn warning log info"
	fatalWords argv.Set = "die fail failure fatal abort err error exit bail panic kill throw quit"
	tests      argv.Set = "[ test grep egrep command which type hash cmp diff"
)

func (p *process) note(node syntax.Node, message string) *engine.Note {
	return p.noteAt(node.Pos(), message)
}

func (p *process) noteAt(pos syntax.Pos, message string) *engine.Note {
	return &engine.Note{Span: p.script.Span(int(pos.Offset()), int(pos.Offset())+1), Message: message}
}

// followed returns the flow of a statement that is not the last of its list.
func (p *process) followed(stmt *syntax.Stmt, f flow) flow {
	f.followed = true
	switch {
	case !p.errexit:
		f.carriesOn = p.note(stmt, "the script carries on after it fails, as `set -e` is not in force")
	case f.exempt:
		f.carriesOn = p.note(stmt, "the script carries on after it fails, as `set -e` is off in whatever `if`, `!`, && or || tests")
	}
	return f
}

// tested returns the flow of a statement whose outcome chooses what runs next.
func (f flow) tested() flow {
	f.unheeded, f.followed, f.carriesOn, f.exempt = false, false, nil, true
	return f
}

// listFlows returns the flow of each statement of a list that is joined by && and ||.
func (p *process) listFlows(links []*syntax.BinaryCmd, last flow) []flow {
	flows := make([]flow, len(links)+1)
	flows[len(links)] = last
	// A failure skips to the next ||. Where there is none, it skips the rest, and `set -e` lets that pass.
	skipped := last.tested()
	if skipped.unheeded = last.unheeded; last.followed {
		skipped.mask = p.noteAt(links[len(links)-1].OpPos, "`set -e` passes over a failure before &&, and more commands follow")
	}
	guards := false
	for i, link := range slices.Backward(links) {
		if link.Op == syntax.OrStmt {
			skipped, guards = last.tested(), false
			if !p.canFail(link.Y) {
				skipped.mask, skipped.unheeded = p.noteAt(link.OpPos, "the || after it hides its failure"), true
			}
		} else {
			guards = guards || p.canFail(link.Y)
		}
		flows[i] = skipped
		flows[i].unheeded = !guards && (skipped.unheeded || link.Op == syntax.AndStmt && last.followed && skipped.mask != last.mask)
	}
	return flows
}

// canFail reports whether a handler may end in failure, or note the failure for later.
// Of an if, only the branches count.
func (p *process) canFail(handler syntax.Node) bool {
	found := false
	if clause, ok := handler.(*syntax.IfClause); ok {
		for ; clause != nil && !found; clause = clause.Else {
			found = slices.ContainsFunc(clause.Then, func(stmt *syntax.Stmt) bool { return p.canFail(stmt) })
		}
		return found
	}
	syntax.Walk(handler, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			name := literal(node, 0)
			succeeds := harmless.Has(name) || (name == "exit" || name == "return") && literal(node, 1) == "0"
			found = found || !succeeds
			return false
		case *syntax.DeclClause, *syntax.ArithmCmd, *syntax.LetClause, *syntax.TestClause, *syntax.BinaryCmd:
			found = true
		}
		return !found
	})
	return found
}

// onlyPrints reports whether no branch of an if does more than write to the log.
func onlyPrints(clause *syntax.IfClause) bool {
	toFile := func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut }
	acts := func(stmt *syntax.Stmt) bool {
		return !argv.Set("echo printf : true").Has(program(stmt)) || slices.ContainsFunc(stmt.Redirs, toFile)
	}
	for ; clause != nil; clause = clause.Else {
		if slices.ContainsFunc(clause.Then, acts) {
			return false
		}
	}
	return true
}

// literal returns a word of a command if it is plain text, or else "".
func literal(call *syntax.CallExpr, i int) string {
	if i >= len(call.Args) {
		return ""
	}
	return call.Args[i].Lit()
}

func program(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		return literal(call, 0)
	}
	return ""
}

// isTest reports whether a statement is there to ask a question.
func isTest(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return tests.Has(program(cmd.Y))
	}
	return stmt.Negated || tests.Has(program(stmt))
}

func leaves(stmt *syntax.Stmt) bool { return argv.Set("exit return exec").Has(program(stmt)) }

// readsStatus reports whether a statement starts by looking at how the one before it went.
func readsStatus(stmt *syntax.Stmt) bool {
	var head syntax.Node
	switch cmd := stmt.Cmd.(type) {
	case *syntax.IfClause:
		return len(cmd.Cond) > 0 && readsStatus(cmd.Cond[0])
	case *syntax.BinaryCmd:
		_, longer := cmd.X.Cmd.(*syntax.BinaryCmd)
		return !longer && readsStatus(cmd.X)
	case *syntax.CaseClause:
		head = cmd.Word
	case *syntax.CallExpr, *syntax.TestClause, *syntax.DeclClause, *syntax.ArithmCmd:
		head = cmd
	default:
		return false
	}
	found := false
	syntax.Walk(head, func(node syntax.Node) bool {
		if param, ok := node.(*syntax.ParamExp); ok && param.Param != nil {
			found = found || param.Param.Value == "?" || param.Param.Value == "PIPESTATUS"
		}
		_, nested := node.(*syntax.Stmt)
		return !found && !nested
	})
	return found
}
