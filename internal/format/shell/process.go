package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/script"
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
}

// state is what a subshell cannot change for its parent, variables aside.
type state struct {
	dir    string
	pushed []string
	env    map[string]model.Word
	// ownEnv says that no command holds env yet, so that it can be changed in place.
	ownEnv bool
	// name is $0, and file the script being read.
	name, file string
	// args are the positional parameters. They are nil if they are not known.
	args              []model.Word
	errexit, pipefail bool
	allexport         bool
	exited, returned  bool
}

// A variable has one word, unless it is an array.
type variable struct{ words []model.Word }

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
}

func (w *Walker) process(start Start) *process {
	p := &process{Walker: w, start: start, state: state{dir: start.Dir, env: start.Env, args: []model.Word{}}}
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
	p.Job.Unparsed = append(p.Job.Unparsed, model.Text{Value: source.Text(), Span: source.Span(0, len(source.Text()))})
	return nil
}

func (p *process) run(s *script.Script, f flow) []*model.Command {
	outer := p.script
	p.script = s
	p.earn(s.Span(0, len(s.Text())))
	defer func() { p.script = outer }()
	return p.list(s.Stmts, f)
}

// subshell calls follow, and then undoes what that did to the shell.
func (p *process) subshell(follow func() []*model.Command) []*model.Command {
	p.ownEnv = false
	saved, mark := p.state, len(p.journal)
	commands := follow()
	for _, b := range slices.Backward(p.journal[mark:]) {
		p.variables[b.name] = b.old
	}
	p.state, p.journal = saved, p.journal[:mark]
	return commands
}

// call follows a function. Its arguments are nil if they are not known.
func (p *process) call(fn *function, args []model.Word, f flow) (commands []*model.Command) {
	if fn.calls++; p.skips(fn, args, f) {
		return nil
	}
	p.enter("function "+fn.decl.Name.Value, func() {
		script, outerArgs, outerLocals := p.script, p.args, p.locals
		p.script, p.args, p.locals = fn.script, args, nil
		f.mayReturn = false
		commands = p.statement(fn.decl.Body, f)
		for _, local := range slices.Backward(p.locals) {
			p.bind(local.name, local.old)
		}
		p.script, p.args, p.locals, p.returned = script, outerArgs, outerLocals, false
	})
	return commands
}

func (p *process) bind(name string, v *variable) {
	if p.variables == nil {
		p.variables = map[string]*variable{}
	}
	p.journal = append(p.journal, binding{name, p.variables[name]})
	p.variables[name] = v
}

func (p *process) set(name string, word model.Word) {
	p.bind(name, &variable{[]model.Word{word}})
	if _, exported := p.env[name]; exported || p.allexport {
		p.export(name, word)
	}
}

// forget gives a variable a value that is not known, which came from the output of commands.
func (p *process) forget(name string, from []*model.Command) {
	p.set(name, model.Word{Text: model.Text{Value: script.Placeholder(name)}, From: from})
}

func (p *process) export(name string, word model.Word) {
	if !p.ownEnv {
		p.env, p.ownEnv = p.copyOf(p.env), true
	}
	p.env[name] = word
}

func (p *process) copyOf(env map[string]model.Word) map[string]model.Word {
	p.spend(2*len(env), func() engine.Span { return p.Job.Name.Span }) // commands keep each copy, so this bounds memory
	copied := make(map[string]model.Word, len(env)+1)
	maps.Copy(copied, env)
	return copied
}

// assign carries out NAME=VALUE in any of its forms.
func (p *process) assign(a *syntax.Assign, f flow) {
	name := a.Name.Value
	old, _ := p.lookup(name)
	switch {
	case a.Index != nil:
		p.forget(name, nil)
	case a.Array != nil:
		var words []model.Word
		if a.Append {
			if words = slices.Clip(old); old == nil {
				words = []model.Word{p.unknown(name)}
			}
		}
		for _, element := range a.Array.Elems {
			words = append(words, p.fields(element.Value, f)...)
		}
		for i := range words {
			words[i].Varies = words[i].Varies || f.conditional
		}
		p.spend(len(words)/8, func() engine.Span { return p.script.At(a) })
		p.bind(name, &variable{append([]model.Word{}, words...)})
	default:
		word := p.value(a, f)
		if a.Append && len(old) == 1 {
			word.Value, word.From, word.Varies = old[0].Value+word.Value, merged(old[0].From, word.From), word.Varies || old[0].Varies
		} else if a.Append {
			word.Value = script.Placeholder(name) + word.Value
		}
		p.set(name, word)
	}
}

// value expands the right side of a plain assignment.
func (p *process) value(a *syntax.Assign, f flow) model.Word {
	word := p.word(a.Value, f)
	if word.Opaque() && len(word.From) > 0 { // so that two results of one program, such as mktemp, differ
		word.Value = script.Placeholder(a.Name.Value)
	}
	if word.Origin.File == nil || strings.Contains(word.Span.Text(), "://") {
		word.Origin = word.Span
	}
	word.Varies = word.Varies || f.conditional
	return word
}

// declare carries out export, local, declare and their like.
func (p *process) declare(clause *syntax.DeclClause, f flow) {
	exports, local := clause.Variant.Value == "export", clause.Variant.Value == "local"
	for _, a := range clause.Args {
		if a.Name == nil {
			option := p.word(a.Value, f).Value
			exports = exports || strings.HasPrefix(option, "-") && strings.Contains(option, "x")
			continue
		}
		name := a.Name.Value
		if local {
			p.locals = append(p.locals, binding{name, p.variables[name]})
		}
		if !a.Naked {
			p.assign(a, f)
		} else if local {
			p.forget(name, nil)
		}
		if words, _ := p.lookup(name); exports && len(words) == 1 {
			p.export(name, words[0])
		}
	}
}
