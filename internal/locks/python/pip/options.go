package pip

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

type optionSpec struct {
	name, short, alias string
	takesValue         bool
}

// optionSpecs has every option that pip allows in a file.
var optionSpecs = []optionSpec{
	{name: "--hash", takesValue: true},
	{name: "--index-url", short: "-i", alias: "--pypi-url", takesValue: true},
	{name: "--extra-index-url", takesValue: true},
	{name: "--no-index"},
	{name: "--find-links", short: "-f", takesValue: true},
	{name: "--requirement", short: "-r", takesValue: true},
	{name: "--constraint", short: "-c", takesValue: true},
	{name: "--editable", short: "-e", takesValue: true},
	{name: "--no-binary", takesValue: true},
	{name: "--only-binary", takesValue: true},
	{name: "--prefer-binary"},
	{name: "--require-hashes"},
	{name: "--no-require-hashes"},
	{name: "--pre"},
	{name: "--all-releases", takesValue: true},
	{name: "--only-final", takesValue: true},
	{name: "--trusted-host", takesValue: true},
	{name: "--use-feature", takesValue: true},
	{name: "--config-settings", short: "-C", takesValue: true},
	{name: "--global-option", takesValue: true}, // gone from the newest pip, but valid for the many that are older
}

// ChoosesSource reports whether the option says where packages come from, or in which kind of file.
func (o Option) ChoosesSource() bool {
	switch o.Name {
	case "--index-url", "--extra-index-url", "--no-index", "--find-links", "--trusted-host", "--no-binary", "--only-binary", "--prefer-binary":
		return true
	}
	return false
}

// findOption also accepts any prefix that only one long option has.
func findOption(name string) (optionSpec, bool) {
	if i := slices.IndexFunc(optionSpecs, func(o optionSpec) bool { return name == o.name || name == o.short }); i >= 0 {
		return optionSpecs[i], true
	}
	matches := slices.DeleteFunc(slices.Clone(optionSpecs), func(o optionSpec) bool {
		return !strings.HasPrefix(o.name, name) && !strings.HasPrefix(o.alias, name)
	})
	if len(matches) != 1 {
		return optionSpec{}, false
	}
	return matches[0], true
}

// readOptions reads a line from where its options begin. Stray words are those that pip drops.
// The options hold until the next call.
func (p *parser) readOptions(l line, from int) (options []Option, stray []model.Text, problem *engine.Problem) {
	words, problem := appendWords(p.words[:0], l, from)
	options = slices.Grow(p.options[:0], len(words))
	p.words, p.options = words, options
	for i := 0; i < len(words) && problem == nil; i++ {
		word := words[i]
		if len(word.Value) < 2 || word.Value[0] != '-' {
			stray = append(stray, word)
			continue
		}
		name, value, attached := word.Cut("=")
		if word.Value[1] != '-' {
			name, value, attached = word.Slice(0, 2), word.Slice(2, len(word.Value)), len(word.Value) > 2
		}
		spec, known := findOption(name.Value)
		switch {
		case !known:
			problem = engine.Problemf(name.Span, "pip does not allow the option %s in a requirements file", name.Value)
		case attached && !spec.takesValue:
			problem = engine.Problemf(word.Span, "the option %s takes no value", spec.name)
		case !attached && spec.takesValue && i+1 == len(words):
			problem = engine.Problemf(word.Span, "the option %s needs a value", spec.name)
		case !attached && spec.takesValue:
			i++
			value = words[i]
		}
		options = append(options, Option{Name: spec.name, Value: value, Span: l.file.Span(word.Span.Start, words[i].Span.End)})
	}
	return options, stray, problem
}

// appendWords splits as Python's shlex does: at white space, minding quotes and backslashes.
func appendWords(words []model.Text, l line, from int) ([]model.Text, *engine.Problem) {
	for {
		from = len(l.text) - len(strings.TrimLeft(l.text[from:], " \t"))
		if from == len(l.text) {
			return words, nil
		}
		value, length, complete := shellWord(l.text[from:])
		word := l.slice(from, from+length)
		if !complete {
			return nil, engine.Problemf(word.Span, "a quote is not closed, or a backslash is not the last character of its line")
		}
		word.Value = value
		words, from = append(words, word), from+length
	}
}

func shellWord(text string) (value string, length int, complete bool) {
	length = strings.IndexAny(text, " \t\"'\\")
	if length < 0 {
		return text, len(text), true
	}
	if text[length] == ' ' || text[length] == '\t' {
		return text[:length], length, true
	}
	var word []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 == len(text):
			return "", len(text), false
		case c == '\\' && (quote == 0 || quote == '"' && (text[i+1] == '"' || text[i+1] == '\\')):
			i++
			word = append(word, text[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && (c == ' ' || c == '\t'):
			return string(word), i, true
		default:
			word = append(word, c)
		}
	}
	return string(word), len(text), quote == 0
}
