package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Scripts call their helpers for messages and tests far more often than anything that matters.

const (
	// maxIdleCalls is how often a function that only tests and prints is followed.
	maxIdleCalls = 3
	// maxLoggerCalls is how often one that is named as a logger is, if it has done no more than that.
	maxLoggerCalls = 20

	idlePrograms argv.Set = "echo printf [ test true false : return exit shift grep zgrep egrep command type which tput date sleep " +
		"break continue sed tr cut awk cat wc head tail stat uname logger caller"
	loggerWords argv.Set = "log debug trace info warn warning err error"
)

// A reach is the most that a call of a function can do.
type reach int

const (
	unasked reach = iota
	// idle is to test, print and set variables.
	idle
	// indirect is also to run a program, or write a file, that a variable names.
	indirect
	anything
)

// reachOf judges a function by its text.
func (p *process) reachOf(fn *function) reach {
	if fn.reach != unasked {
		return fn.reach
	}
	fn.reach, fn.sets = anything, map[string]bool{} // should it call itself
	most, locals := idle, []string{}
	syntax.Walk(fn.decl.Body, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			most = max(most, p.reachOfCall(node, fn.sets))
		case *syntax.WordIter:
			fn.sets[node.Name.Value] = true
		case *syntax.DeclClause:
			if node.Variant.Value != "local" {
				most = anything
			}
			for _, a := range node.Args {
				if a.Name != nil {
					locals = append(locals, a.Name.Value)
				}
			}
		case *syntax.Redirect:
			most = max(most, reachOfRedirect(node))
		}
		return most != anything
	})
	for _, name := range locals {
		delete(fn.sets, name)
	}
	fn.reach = most
	return most
}

func (p *process) reachOfCall(call *syntax.CallExpr, sets map[string]bool) reach {
	name := literal(call, 0)
	if fn := p.function(name); fn != nil {
		inner := p.reachOf(fn)
		maps.Copy(sets, fn.sets)
		return inner
	}
	switch {
	case len(call.Args) == 0:
		for _, a := range call.Assigns {
			sets[a.Name.Value] = true
		}
	case name == "", name == "eval":
		return indirect
	case !idlePrograms.Has(name), name == "command" && literal(call, 1) != "-v":
		return anything
	}
	return idle
}

func reachOfRedirect(r *syntax.Redirect) reach {
	switch {
	case r.Op != syntax.RdrOut && r.Op != syntax.AppOut, r.Word.Lit() == "/dev/null":
		return idle
	case r.Word.Lit() == "":
		return indirect
	}
	return anything
}

// acts reports whether a command does more than test and print. What eval runs are commands of their own.
func acts(c *model.Command) bool { return !idlePrograms.Has(c.Name) && c.Name != "eval" }

// isSpent reports whether a further call of a function would show nothing new.
func (p *process) isSpent(fn *function, args []model.Word) bool {
	if fn.calls <= maxIdleCalls || p.reachOf(fn) == anything {
		return false
	}
	if fn.calls > maxLoggerCalls && !fn.acted && isLogger(fn.decl.Name.Value) {
		return true
	}
	// The output of a command may be a hash, which the function compares.
	return fn.reach == idle && !slices.ContainsFunc(args, func(word model.Word) bool { return len(word.From) > 0 })
}

// isLogger reports whether a name, such as _debug2 or log_error, says nothing else.
func isLogger(name string) bool {
	return !slices.ContainsFunc(argv.WordsOf(name), func(word string) bool { return !loggerWords.Has(word) })
}

// skips reports whether a call of a function need not be followed. The variables that it sets are then unknown.
func (p *process) skips(fn *function, args []model.Word, f flow) bool {
	if f.pipe != nil || f.piped || f.outputFile != nil || !p.isSpent(fn, args) {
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
