package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// maxSources bounds how many commands a word remembers having come from.
const maxSources = 16

// An expansion collects the fields that one written word comes to.
type expansion struct {
	*process
	flow   flow
	span   engine.Span
	split  bool
	fields []model.Word
	// open says that the last field takes further parts.
	open bool
	size int
}

// fields expands an argument, which may come to any number of words.
func (p *process) fields(word *syntax.Word, f flow) []model.Word {
	if word == nil {
		return nil
	}
	e := expansion{process: p, flow: f, span: p.script.At(word), split: true}
	e.parts(word.Parts, false)
	return e.fields
}

// word expands a text that is not split, such as the value of a variable.
func (p *process) word(word *syntax.Word, f flow) model.Word { return p.whole(word, f, false) }

// document expands a here-document.
func (p *process) document(word *syntax.Word) model.Word { return p.whole(word, flow{}, true) }

func (p *process) whole(word *syntax.Word, f flow, quoted bool) model.Word {
	if word == nil || len(word.Parts) == 0 {
		return model.Word{}
	}
	e := expansion{process: p, flow: f, span: p.script.At(word)}
	e.text("")
	e.parts(word.Parts, quoted)
	return e.fields[0]
}

func (e *expansion) parts(parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := unescape(part.Value, quoted)
			if i == 0 && !quoted && (text == "~" || strings.HasPrefix(text, "~/")) {
				text = "${HOME}" + text[1:]
			}
			e.text(text)
		case *syntax.SglQuoted:
			e.text(part.Value)
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				e.text("")
			}
			e.parts(part.Parts, true)
		case *syntax.ParamExp:
			e.values(e.parameter(part, e.flow), quoted)
		case *syntax.CmdSubst:
			e.values([]model.Word{e.substitute(part.Stmts, true, e.flow)}, quoted)
		case *syntax.ProcSubst:
			e.add(e.substitute(part.Stmts, false, e.flow))
		default:
			e.text("${expression}")
		}
	}
}

func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\\n", text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func (e *expansion) text(text string) { e.add(model.Word{Text: model.Text{Value: text}}) }

// add appends a part to the open field, or starts one.
func (e *expansion) add(part model.Word) {
	if !e.open {
		e.fields, e.open = append(e.fields, model.Word{Text: model.Text{Span: e.span}}), true
	}
	field := &e.fields[len(e.fields)-1]
	if e.size += len(part.Value) + 1; e.size > maxValue && e.size > 2*(e.span.End-e.span.Start) {
		e.stop(e.span, engine.Malformed, "a shell variable grows past the limit of %d MiB", maxValue>>20)
	}
	if !e.spend((len(field.Value)+len(part.Value))/bytesPerStep, func() engine.Span { return e.span }) {
		return
	}
	field.Value += part.Value
	field.From, field.Varies = merged(field.From, part.From), field.Varies || part.Varies
	field.Origin = field.Origin.Or(part.Origin)
}

// values appends the words of a variable, which are split further unless they are quoted.
func (e *expansion) values(words []model.Word, quoted bool) {
	if e.split && len(words) > 1 {
		e.fields = slices.Grow(e.fields, len(words))
	}
	for i, word := range words {
		switch {
		case i > 0 && !e.split:
			e.text(" ")
		case i > 0:
			e.open = false
		}
		if quoted || !e.split {
			e.add(word)
			continue
		}
		value := word.Value
		for n, part := range strings.Fields(value) {
			word.Value, e.open = part, e.open && n == 0 && strings.HasPrefix(value, part)
			e.add(word)
		}
		e.open = e.open && !strings.HasSuffix(value, " ")
	}
}

func merged(a, b []*model.Command) []*model.Command {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b[:max(min(len(b), maxSources-len(a)), 0)]...)
}

// substitute follows $(…) or <(…). The first has a known value if its commands only work out a path or print a text.
func (p *process) substitute(stmts []*syntax.Stmt, asText bool, f flow) model.Word {
	inner := flow{conditional: f.conditional, valuesUnknown: f.valuesUnknown, mask: f.mask, pipe: f.pipe, exempt: f.exempt && p.start.Shell == "bash"}
	if f.assigns && asText {
		inner.unheeded, inner.carriesOn = f.unheeded, f.carriesOn
	} else if inner.mask == nil && !f.exempt && len(stmts) > 0 {
		inner.mask = p.note(stmts[0], "only its output is used, and not its status")
	}
	last := p.last
	commands := p.subshell(func() []*model.Command {
		p.errexit = p.errexit && (p.inheritErrexit || !asText)
		return p.list(stmts, inner)
	})
	p.last = last
	word := model.Word{From: commands[max(len(commands)-maxSources, 0):]}
	if len(commands) == 0 {
		return p.unknown("output")
	}
	for _, c := range commands {
		text, known := p.printed[c]
		if !known || !asText || c.Conditional && !f.conditional && !p.start.Conditional {
			word.Value = script.Placeholder(commands[0].Name)
			break
		}
		if c.OutputFile.Value == "" {
			word.Value += text
			word.Varies = word.Varies || slices.ContainsFunc(c.Args, mayVary)
		}
	}
	return word
}

func (p *process) unknown(name string) model.Word {
	return model.Word{Text: model.Text{Value: script.Placeholder(name)}}
}
