package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
)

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
		p.decide(status)
		if status == fails && link.Op == syntax.AndStmt || status == succeeds && link.Op == syntax.OrStmt {
			continue
		}
		if status == unknown {
			f.mayExit, f.mayReturn = true, true
			f.conditional = f.conditional || guarded || link.Op == syntax.OrStmt
		}
		var skipping ends
		p.now, skipping = p.now.split(link.Op == syntax.AndStmt)
		commands = append(commands, p.statement(link.Y, f)...)
		p.now = p.now.or(skipping)
		if guarded = guarded || isTest(link.Y); status != unknown {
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
	stmt, before := links[0].X, p.now
	// heeded are the failures that become the pipeline's own.
	var failures, heeded *model.Sequel
	for _, link := range links {
		early := f
		early.outputFile, early.piped = nil, true
		if !p.pipefail {
			early.mask = p.noteAt(link.OpPos, "the pipe hides its failure, as pipefail is not set")
			early.unheeded = f.unheeded || !isTest(link.Y)
		}
		f.pipe = p.subshell(func() []*model.Command { return p.statement(stmt, early) })
		failures = meet(failures, p.now.failed)
		if p.pipefail || seeksSuccess(link.Y) {
			heeded, p.now.failed = meet(heeded, p.now.failed), nil
		}
		stmt, f.input, f.inputFile = link.Y, nil, nil
	}
	commands := p.subshell(func() []*model.Command { return p.statement(stmt, f) })
	p.piped = ends{ok: before.as(succeeds).ok, failed: meet(failures, p.now.failed)}
	p.now.failed = meet(p.now.failed, heeded)
	return commands
}

// seeksSuccess reports whether a statement searches its input for a word of success, and so fails if the command before it does.
func seeksSuccess(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && isTest(stmt) && !slices.ContainsFunc(call.Args, func(arg *syntax.Word) bool {
		text := arg.Lit()
		return strings.Contains(text, "FAIL") || strings.HasPrefix(text, "-") && strings.Contains(text, "v")
	})
}
