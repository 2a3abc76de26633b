package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Scripts call their helpers for messages and tests far more often than anything that matters.

// maxIdleCalls is how often a function that only tests and prints is followed.
const maxIdleCalls = 3

const idlePrograms argv.Set = "echo printf [ test true false : return exit shift grep zgrep egrep command type which tput date sleep " +
	"break continue sed tr cut awk cat wc head tail stat uname"

// isIdle reports whether a function does nothing but test, print and set variables.
func (p *process) isIdle(fn *function) bool {
	if fn.judged {
		return fn.idle
	}
	fn.judged = true // and not idle, should it call itself
	idle, locals := true, []string{}
	fn.sets = map[string]bool{}
	syntax.Walk(fn.decl.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			idle = idle && p.isIdleCall(node, fn.sets)
		case *syntax.DeclClause:
			idle = idle && node.Variant.Value == "local"
			for _, a := range node.Args {
				if a.Name != nil {
					locals = append(locals, a.Name.Value)
				}
			}
		case *syntax.Redirect:
			idle = idle && (node.Op != syntax.RdrOut && node.Op != syntax.AppOut || node.Word.Lit() == "/dev/null")
		}
		return idle
	})
	for _, name := range locals {
		delete(fn.sets, name)
	}
	fn.idle = idle
	return idle
}

func (p *process) isIdleCall(call *syntax.CallExpr, sets map[string]bool) bool {
	name := literal(call, 0)
	switch {
	case p.function(name) != nil:
		idle := p.isIdle(p.function(name))
		maps.Copy(sets, p.function(name).sets)
		return idle
	case name == "command":
		return literal(call, 1) == "-v"
	case len(call.Args) > 0:
		return idlePrograms.Has(name)
	}
	for _, a := range call.Assigns {
		sets[a.Name.Value] = true
	}
	return true
}

// skips reports whether a call of a function need not be followed. The variables that it sets are then unknown.
func (p *process) skips(fn *function, args []model.Word, f flow) bool {
	carries := func(word model.Word) bool { return len(word.From) > 0 }
	if fn.calls <= maxIdleCalls || f.pipe != nil || f.piped || f.outputFile != nil || !p.isIdle(fn) || slices.ContainsFunc(args, carries) {
		return false
	}
	for name := range fn.sets {
		p.forget(name, nil)
	}
	switch { // it ends as it did before
	case fn.succeeded != fn.failed:
		p.now = p.now.as(outcomeOf(fn.succeeded))
	case fn.succeeded:
		p.now = p.now.as(unknown)
	default:
		p.now = p.now.as(fails)
		p.jump(&p.exits)
	}
	return true
}
