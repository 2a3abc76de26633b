package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/script"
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
	inner := flow{conditional: f.conditional, uncertain: f.uncertain, mask: f.mask, pipe: f.pipe}
	commands := p.subshell(func() []*model.Command { return p.list(stmts, inner) })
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
			word.Varies = word.Varies || slices.ContainsFunc(c.Args, unsettled)
		}
	}
	return word
}

func (p *process) unknown(name string) model.Word {
	return model.Word{Text: model.Text{Value: script.Placeholder(name)}}
}

// lookup returns the words of a parameter, and whether it is known what they are. A parameter that
// is known not to be set has none.
func (p *process) lookup(name string) ([]model.Word, bool) {
	one := func(value string) ([]model.Word, bool) {
		return []model.Word{{Text: model.Text{Value: value}}}, value != ""
	}
	if v := p.variables[name]; v != nil {
		return v.words, true
	}
	switch name {
	case "@", "*":
		return p.args, p.args != nil
	case "#":
		if p.args != nil && !slices.ContainsFunc(p.args, model.Word.Opaque) {
			return one(strconv.Itoa(len(p.args)))
		}
	case "0":
		return one(p.name)
	case "BASH_SOURCE":
		if p.file == "" {
			return one(p.name)
		}
		return one(p.file)
	case "PWD":
		return one(p.dir)
	}
	if name[0] >= '1' && name[0] <= '9' {
		n, _ := strconv.Atoi(name)
		if n > len(p.args) || n < 1 {
			return nil, p.args != nil && !slices.ContainsFunc(p.args, model.Word.Opaque)
		}
		return p.args[n-1 : n], true
	}
	if word, ok := p.env[name]; ok {
		return []model.Word{word}, true
	}
	return nil, false
}

func (p *process) parameter(param *syntax.ParamExp, f flow) []model.Word {
	if param.Param == nil || param.Param.Value == "" {
		return []model.Word{p.unknown("expression")}
	}
	name := param.Param.Value
	words, known := p.lookup(name)
	unknown := p.unknown(name)
	if len(words) > 0 {
		unknown.From = words[0].From
	}
	several := name == "@" || name == "*"
	if param.Index != nil {
		index := ""
		if word, ok := param.Index.(*syntax.Word); ok {
			index = word.Lit()
		}
		several = index == "@" || index == "*"
		known = known && (several || index == "0")
	}
	if !several && len(words) > 1 {
		words = words[:1]
	}
	switch {
	case param.Excl || param.Length || param.Slice != nil:
		return []model.Word{unknown}
	case param.Exp != nil || param.Repl != nil:
		return p.operate(param, words, known, unknown, f)
	case !known:
		return []model.Word{unknown}
	case len(words) == 0 && !several:
		return []model.Word{{}}
	}
	return words
}

// operate applies the operator of ${NAME:-default}, ${NAME%suffix} and their like.
func (p *process) operate(param *syntax.ParamExp, words []model.Word, known bool, unknown model.Word, f flow) []model.Word {
	value := unknown
	if known && len(words) > 0 {
		value = words[0]
	} else if known {
		value = model.Word{}
	}
	if param.Repl != nil {
		from, to := p.word(param.Repl.Orig, f), p.word(param.Repl.With, f)
		count := strings.Count(value.Value, from.Value)
		if !value.Known() || from.Value == "" || isPattern(from) || strings.ContainsAny(from.Value, "#%$") || count*len(to.Value) > maxValue {
			return []model.Word{unknown}
		}
		if !param.Repl.All {
			count = 1
		}
		value.Value = strings.Replace(value.Value, from.Value, to.Value, count)
		return []model.Word{value}
	}
	switch op := param.Exp.Op; op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if known && value.Value != "" {
			return words
		}
		fallback := p.word(param.Exp.Word, f)
		if fallback.Value == "" && !known { // it is there to be set from outside
			return []model.Word{unknown}
		}
		fallback.Varies, fallback.Origin = fallback.Varies || value.Varies || !known, fallback.Origin.Or(fallback.Span)
		if op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			p.set(param.Param.Value, fallback)
		}
		return []model.Word{fallback}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return []model.Word{value}
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if value.Value == "" && !value.Varies && op == syntax.AlternateUnsetOrNull {
			return []model.Word{{}}
		}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		if rest, ok := trim(value, p.word(param.Exp.Word, f), op); ok {
			value.Value = rest
			return []model.Word{value}
		}
	}
	return []model.Word{unknown}
}

// trim takes off a literal prefix or suffix, or the directory or name of a path.
func trim(value, pattern model.Word, op syntax.ParExpOperator) (string, bool) {
	switch {
	case value.Opaque() || !pattern.Known():
	case pattern.Value == "*/" && op == syntax.RemLargePrefix:
		return path.Base(value.Value), true
	case pattern.Value == "/*" && op == syntax.RemSmallSuffix:
		return path.Dir(value.Value), true
	case isPattern(pattern):
	case op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix:
		return strings.TrimPrefix(value.Value, pattern.Value), true
	default:
		return strings.TrimSuffix(value.Value, pattern.Value), true
	}
	return "", false
}
