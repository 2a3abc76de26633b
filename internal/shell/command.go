package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// simple follows assignments, or a command with the assignments in front of it.
func (p *process) simple(call *syntax.CallExpr, f flow) []*model.Command {
	words := make([]model.Word, 0, len(call.Args))
	for i, arg := range call.Args {
		if text := arg.Lit(); text != "" && text[0] != '~' && !strings.Contains(text, `\`) { // as most are
			words = append(words, model.Word{Text: model.Text{Value: text, Span: p.script.At(arg)}})
		} else {
			fields := p.fields(arg, f)
			words = append(slices.Grow(words, len(fields)+len(call.Args)-i-1), fields...)
		}
	}
	if len(words) == 0 {
		p.now, f.assigns = p.now.as(succeeds), true // its status is that of a command in it
		for _, a := range call.Assigns {
			p.assign(a, f)
		}
		return nil
	}
	env := p.env
	if len(call.Assigns) > 0 {
		env = p.copyOf(env)
		for _, a := range call.Assigns {
			env[a.Name.Value] = p.value(a, f)
		}
	}
	if fn := p.function(words[0].Value); fn != nil && !p.calling[fn.decl] {
		if len(call.Assigns) == 0 {
			return p.call(fn, words[1:], f)
		}
		outer := p.env
		p.env, p.ownEnv = env, false
		defer func() { p.env, p.ownEnv = outer, false }()
		return p.call(fn, words[1:], f)
	}
	return p.dispatch(words, env, f)
}

// dispatch adds a command to the job, and follows what it does to the shell or starts.
func (p *process) dispatch(words []model.Word, env map[string]model.Word, f flow) []*model.Command {
	replaces := len(words) > 1 && words[0].Value == "exec"
	if words, env = p.unwrap(words, env); len(words) == 0 || !p.spend(len(words)/8, func() engine.Span { return words[0].Span }) {
		return nil
	}
	if replaces {
		f.carriesOn = nil
		defer p.jump(&p.exits)
	}
	c := p.emit(words, env, f)
	if p.depth++; p.depth > maxDepth {
		p.stop(c.Span, engine.Doubtful, "the script nests past the limit of %d levels, so the rest of its job is not checked", maxDepth)
	}
	defer func() { p.depth-- }()
	if inner, builtin := p.builtin(c, f); builtin {
		return append(inner, c)
	}
	if inner := runs(c); len(inner) > 0 {
		return p.dispatch(inner, env, f)
	}
	if inner := runsElsewhere(c); len(inner) > 0 {
		return p.elsewhere(c, inner, f)
	}
	followed := len(p.Job.Commands)
	inner := p.follow(c)
	if f.conditional && followed == len(p.Job.Commands) && soundsFatal(c.Name) {
		p.now = p.now.as(fails)
		p.jump(&p.exits)
	}
	return append([]*model.Command{c}, inner...)
}

func (p *process) emit(words []model.Word, env map[string]model.Word, f flow) *model.Command {
	c := &model.Command{
		Job: p.Job, Span: words[0].Span, Program: words[0],
		Dir: p.dir, Mounts: p.Mounts, Env: env, Pipe: f.pipe,
		Step: p.start.Step, Caller: p.start.Caller, Conditional: f.conditional || p.start.Conditional, Tested: f.exempt,
		Unheeded: f.unheeded || f.carriesOn != nil, Mask: cmp.Or(f.mask, f.carriesOn, p.start.Mask),
	}
	c.Name, c.Args = name(words)
	if c.Editor = p.script; p.script == nil {
		c.Editor = script.List{}
	} else if p.errexit && !f.exempt {
		c.Editor = script.Strict{Script: p.script}
	}
	if last := words[len(words)-1].Span; last.File == c.Span.File {
		c.Span.End = max(c.Span.End, last.End)
	}
	for _, redirect := range [][2]*model.Word{{&c.Input, f.input}, {&c.InputFile, f.inputFile}, {&c.OutputFile, f.outputFile}} {
		if redirect[1] != nil {
			*redirect[0] = *redirect[1]
		}
	}
	if ignoresEnv(c.Name) {
		c.Env = p.start.Env // so that the next export need not copy the shell's own
	} else {
		p.ownEnv = false
	}
	p.step(c)
	p.Job.Commands = append(p.Job.Commands, c)
	return c
}

// ignoresEnv reports whether a command is a part of the shell that only tests or steers.
func ignoresEnv(name string) bool {
	switch name {
	case "[", "test", "true", "false", ":", "set", "shift", "return", "exit", "break", "continue":
		return true
	}
	return false
}
