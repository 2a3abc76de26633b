package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A process is one shell.
type process struct {
	*Walker
	state
	start  Start
	script *script.Script

	variables map[string]*variable
	// journal has the earlier values of variables, so that a subshell can be undone.
	journal   []binding
	locals    []binding
	functions map[string]*function
	declared  []*function

	// exits, returns and breaks are the ways that have left for the end of the shell, the function and the loop.
	exits, returns, breaks ends
	// last is $? for the statement under way, and piped how the latest pipeline would have ended under pipefail.
	last, piped ends
}

// state is what a subshell cannot change for its parent, variables aside.
type state struct {
	dir    string
	pushed []string
	// borrowed has what libraries define. The shell's own functions and variables come first.
	borrowed []borrowed
	env      map[string]model.Word
	// ownEnv says that no command holds env yet, so that it can be changed in place.
	ownEnv bool
	// name is $0, and file the script being read.
	name, file string
	// args are the positional parameters. They are nil if they are not known.
	args              []model.Word
	errexit, pipefail bool
	// inheritErrexit says that `set -e` stays on in $(…), as it does in every shell but bash.
	inheritErrexit   bool
	allexport        bool
	exited, returned bool
}

// A variable has one word, unless it is an array.
type variable struct {
	words []model.Word
	// status is set if it keeps the status of a command.
	status *ends
}

type binding struct {
	name string
	old  *variable
}

type function struct {
	script *script.Script
	decl   *syntax.FuncDecl
	calls  int
	// idle says that it only tests, prints and assigns, and sets has the variables. judged says that this is known.
	judged, idle bool
	sets         map[string]bool
	// succeeded and failed say how its calls have come back so far.
	succeeded, failed bool
}

func (w *Walker) process(start Start) *process {
	p := &process{Walker: w, start: start, state: state{dir: start.Dir, env: start.Env, args: []model.Word{}}}
	p.inheritErrexit = start.Shell != "bash"
	p.options(start.Flags)
	return p
}

// options applies the arguments of set, or of the shell itself.
func (p *process) options(words []string) {
	on := true
	for _, word := range words {
		switch {
		case word == "pipefail":
			p.pipefail = on
		case word == "errexit":
			p.errexit = on
		case word == "inherit_errexit", word == "posix", word == "--posix":
			p.inheritErrexit = on
		case strings.HasPrefix(word, "--"):
		case strings.HasPrefix(word, "-"), strings.HasPrefix(word, "+"):
			on = word[0] == '-'
			if strings.Contains(word, "e") {
				p.errexit = on
			}
			if strings.Contains(word, "a") {
				p.allexport = on
			}
		}
	}
}

func (p *process) source(source *script.Source, f flow) []*model.Command {
	if strings.TrimSpace(source.Text()) == "" || p.stopped {
		return nil
	}
	if parsed := script.Parse(p.View, source); parsed != nil {
		return p.run(parsed, f)
	}
	p.now = p.now.as(unknown)
	p.Job.Unparsed = append(p.Job.Unparsed, model.Text{Value: source.Text(), Span: source.Span(0, len(source.Text()))})
	return nil
}

func (p *process) run(s *script.Script, f flow, shared ...*definitions) []*model.Command {
	outer := p.script
	p.script = s
	p.earn(s.Span(0, len(s.Text())))
	defer func() { p.script = outer }()
	return p.list(s.Stmts, f, shared...)
}

// subshell calls follow, and then undoes what that did to the shell.
func (p *process) subshell(follow func() []*model.Command) []*model.Command {
	p.ownEnv = false
	saved, mark := p.state, len(p.journal)
	exits, returns, breaks := p.exits, p.returns, p.breaks
	p.exits, p.returns, p.breaks = ends{}, ends{}, ends{}
	commands := follow()
	p.finish()
	p.exits, p.returns, p.breaks = exits, returns, breaks
	for _, b := range slices.Backward(p.journal[mark:]) {
		p.variables[b.name] = b.old
	}
	p.state, p.journal = saved, p.journal[:mark]
	return commands
}

// returning calls follow for a function or a sourced file, and goes on from its end and from each return.
func (p *process) returning(follow func()) {
	outer := p.returns
	p.returns = ends{}
	follow()
	p.now, p.returns = p.now.or(p.returns), outer
}

// call follows a function. Its arguments are nil if they are not known.
func (p *process) call(fn *function, args []model.Word, f flow) (commands []*model.Command) {
	if fn.calls++; p.skips(fn, args, f) {
		return nil
	}
	script, outerArgs, outerLocals := p.script, p.args, p.locals
	p.script, p.args, p.locals, p.calling[fn.decl] = fn.script, args, nil, true
	f.mayReturn = false
	p.returning(func() { commands = p.statement(fn.decl.Body, f) })
	fn.succeeded, fn.failed = fn.succeeded || p.now.ok != nil, fn.failed || p.now.failed != nil
	for _, local := range slices.Backward(p.locals) {
		p.bind(local.name, local.old)
	}
	p.script, p.args, p.locals, p.returned, p.calling[fn.decl] = script, outerArgs, outerLocals, false, false
	return commands
}
