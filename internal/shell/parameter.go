package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/lockcheck/lockcheck/engine/model"
)

// lookup returns the words of a parameter, and whether it is known what they are. A parameter that
// is known not to be set has none.
func (p *process) lookup(name string) ([]model.Word, bool) {
	one := func(value string) ([]model.Word, bool) {
		return []model.Word{{Text: model.Text{Value: value}}}, value != ""
	}
	if v := p.variable(name); v != nil {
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
