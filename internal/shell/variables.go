package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

func (p *process) bind(name string, v *variable) {
	if p.variables == nil {
		p.variables = map[string]*variable{}
	}
	p.journal = append(p.journal, binding{name, p.variables[name]})
	p.variables[name] = v
}

func (p *process) set(name string, word model.Word) {
	p.bind(name, &variable{words: []model.Word{word}})
	if _, exported := p.env[name]; exported || p.allexport {
		p.export(name, word)
	}
}

// forget gives a variable a value that is not known, which came from the output of commands.
func (p *process) forget(name string, from []*model.Command) {
	p.set(name, model.Word{Text: model.Text{Value: script.Placeholder(name)}, From: from})
}

func (p *process) export(name string, word model.Word) {
	if old, ok := p.env[name]; ok && sameWord(old, word) {
		return
	}
	if !p.ownEnv {
		p.env, p.ownEnv = p.copyOf(p.env), true
	}
	p.env[name] = word
}

func sameWord(a, b model.Word) bool {
	return a.Text == b.Text && a.Origin == b.Origin && a.Varies == b.Varies && slices.Equal(a.From, b.From)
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
		p.bind(name, &variable{words: append([]model.Word{}, words...)})
	default:
		status := p.statusIn(a.Value, p.last)
		word := p.value(a, f)
		if a.Append && len(old) == 1 {
			word.Value, word.From, word.Varies = old[0].Value+word.Value, merged(old[0].From, word.From), word.Varies || old[0].Varies
		} else if a.Append {
			word.Value = script.Placeholder(name) + word.Value
		}
		p.set(name, word)
		p.variables[name].status = status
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
