package tox

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// maxDepth bounds how deep substitutions nest.
const maxDepth = 16

// closing returns the index of the brace that closes the one with which a text starts, or -1.
func closing(text string) int {
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// substitute replaces what stands in braces.
func (e *environment) substitute(text string) string {
	e.depth++
	defer func() { e.depth-- }()
	var result strings.Builder
	for e.depth <= maxDepth {
		start := strings.IndexByte(text, '{')
		if start < 0 || !e.tasks.Spend(result.Len()/64) {
			break
		}
		end := start + closing(text[start:])
		if end < start {
			break
		}
		value, replaced := e.replacement(text[start+1 : end])
		if !replaced || strings.HasSuffix(text[:start], `\`) {
			value, end = "{", start
		}
		e.tasks.Spend(len(value))
		result.WriteString(text[:start] + value)
		text = text[end+1:]
	}
	return result.String() + text
}

// paths are the substitutions for what tox makes itself.
const paths argv.Set = "envdir envtmpdir envlogdir envsitepackagesdir toxworkdir workdir tempdir distdir distshare homedir basepython pyver pydotver"

func (e *environment) replacement(inside string) (string, bool) {
	if lines, refers := e.reference(inside); refers {
		var values []string
		for _, l := range lines {
			values = append(values, e.substitute(l.Value))
		}
		return strings.Join(values, " "), true
	}
	name, rest, _ := strings.Cut(inside, ":")
	switch name = plainKey(name); name {
	case "toxinidir", "toxroot":
		return e.root, true
	case "envpython":
		return "python", true
	case "envbindir":
		return path.Join(script.Placeholder("envdir"), "bin"), true
	case "envname":
		return e.name, true
	case "/":
		return "/", true
	case "opts", "packages", "tty":
		return "", true
	case "posargs":
		if len(e.args) > 0 {
			return strings.Join(e.args, " "), true
		}
		return e.substitute(rest), true
	case "env":
		variable, fallback, _ := strings.Cut(rest, ":")
		if word, set := e.start.Env[variable]; set {
			return word.Value, true
		} else if fallback != "" {
			return e.substitute(fallback), true
		}
		return script.Placeholder(variable), true
	}
	return script.Placeholder(name), paths.Has(name)
}

// reference returns the lines that [SECTION]KEY stands for, and whether a text has that form.
func (e *environment) reference(inside string) ([]line, bool) {
	name, key, found := strings.Cut(inside, "]")
	if !found || !strings.HasPrefix(name, "[") {
		return nil, false
	}
	if s := e.sections[name[1:]][plainKey(key)]; s != nil {
		return e.linesOf(s), true
	}
	return []line{}, true
}

// linesOf returns the lines of a setting that apply to the environment, with those of another setting for a line that only refers to it.
func (e *environment) linesOf(s *setting) []line {
	e.depth++
	defer func() { e.depth-- }()
	var lines []line
	for _, l := range s.lines {
		if e.depth > maxDepth || !e.tasks.Spend(len(l.Value)) || !e.anyFactors && !holds(l.factors, e.name) {
			continue
		}
		if strings.HasPrefix(l.Value, "{[") && closing(l.Value) == len(l.Value)-1 {
			others, _ := e.reference(l.Value[1 : len(l.Value)-1])
			lines = append(lines, others...)
		} else {
			lines = append(lines, l)
		}
	}
	return lines
}

// words returns the program and arguments of a line. No shell reads it, so only quotes and white space mean anything.
func (e *environment) words(l line) []model.Word {
	var words []model.Word
	add := func(text model.Text, whole bool) {
		if text.Value = e.substitute(text.Value); whole {
			words = append(words, model.Word{Text: text})
			return
		}
		for field := range strings.FieldsSeq(text.Value) {
			words = append(words, model.Word{Text: model.Text{Value: field, Span: text.Span}})
		}
	}
	for _, word := range l.words {
		add(word, !strings.HasPrefix(word.Value, "{"))
	}
	for rest := l.Text; rest.Value != ""; {
		value, size, quoted := firstWord(rest.Value)
		if value != "" || quoted {
			add(model.Text{Value: value, Span: rest.Slice(0, size).Span}, quoted)
		}
		rest = rest.Slice(min(size+1, len(rest.Value)), len(rest.Value))
	}
	return words
}

// firstWord returns the word with which a text starts, how many bytes it takes there, and whether it has quotes.
func firstWord(text string) (value string, size int, quoted bool) {
	var word strings.Builder
	var quote byte
	for depth := 0; size < len(text); size++ {
		switch c := text[size]; {
		case c == '\\' && size+1 < len(text) && (text[size+1] == '\n' || text[size+1] == '\r'):
		case c == '\\' && size+1 < len(text) && quote != '\'' && strings.IndexByte(`"'\ #`, text[size+1]) >= 0:
			size++
			word.WriteByte(text[size])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, quoted = c, quoted || depth == 0
		case c <= ' ' && quote == 0 && depth == 0:
			return word.String(), size, quoted
		default:
			if c == '{' {
				depth++
			} else if c == '}' && depth > 0 {
				depth--
			}
			word.WriteByte(max(c, ' ')) // a continued line is one line
		}
	}
	return word.String(), size, quoted
}
