package js

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// An Option is one line of .npmrc or .yarnrc.
type Option struct {
	Key   string
	Value model.Text
}

// Options are in the order of precedence: the first of a key counts.
type Options []Option

var (
	npmrcParser  = &engine.Parser[Options]{Parse: func(r *engine.Reading) (Options, error) { return parseOptions(r, "=") }}
	yarnrcParser = &engine.Parser[Options]{Parse: func(r *engine.Reading) (Options, error) { return parseOptions(r, " \t") }}
)

// Npmrc reads the .npmrc of a directory.
func Npmrc(s *engine.Snapshot, dir string) Options {
	return NpmrcFile(s, format.Listed(s, dir, npmrcName))
}

// NpmrcFile reads a file, which may be nil, as an .npmrc.
func NpmrcFile(s *engine.Snapshot, f *engine.File) Options {
	options, _ := npmrcParser.Get(s, f)
	return options
}

// Yarnrc reads the .yarnrc of a directory.
func Yarnrc(s *engine.Snapshot, dir string) Options {
	return YarnrcFile(s, format.Listed(s, dir, YarnrcName))
}

// YarnrcFile reads a file, which may be nil, as a .yarnrc.
func YarnrcFile(s *engine.Snapshot, f *engine.File) Options {
	options, _ := yarnrcParser.Get(s, f)
	return options
}

func parseOptions(r *engine.Reading, separators string) (Options, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	var options Options
	start := 0
	for text := range strings.Lines(r.Text) {
		line := model.Text{Value: text, Span: r.File.Span(start, start+len(text))}.Trim()
		start += len(text)
		if at := strings.IndexAny(line.Value, separators); at > 0 && line.Value[0] != '#' && line.Value[0] != ';' {
			key := strings.Trim(line.Value[:at], "\"': \t")
			options = append(options, Option{key, optionValue(line.Slice(at+1, len(line.Value)).Trim())})
		}
	}
	slices.Reverse(options) // within a file, the last line wins
	return options, nil
}

// optionValue drops the quotes around a value, or the comment after a bare one.
func optionValue(text model.Text) model.Text {
	if strings.IndexAny(text.Value, `"'`) == 0 {
		value, _, _ := text.Slice(1, len(text.Value)).Cut(text.Value[:1])
		return value
	}
	if end := strings.IndexAny(text.Value, ";#"); end >= 0 {
		return text.Slice(0, end).Trim()
	}
	return text
}

// Get returns the value of an option, or "".
func (o Options) Get(key string) string { return o.Text(key).Value }

// Text is [Options.Get] with a span.
func (o Options) Text(key string) model.Text {
	if i := slices.IndexFunc(o, func(option Option) bool { return option.Key == key }); i >= 0 {
		return o[i].Value
	}
	return model.Text{}
}

// Registries returns the main registry and those of scopes.
func (o Options) Registries() []model.Registry {
	var registries []model.Registry
	seen := map[string]bool{}
	for _, option := range o {
		switch {
		case seen[option.Key] || option.Value.Value == "":
		case option.Key == "registry":
			registries = append(registries, model.Registry{URL: option.Value, Role: model.MainRegistry})
		case strings.HasSuffix(option.Key, ":registry"):
			registries = append(registries, model.Registry{URL: option.Value, Role: model.BoundRegistry, Names: []string{strings.TrimSuffix(option.Key, ":registry")}})
		}
		seen[option.Key] = seen[option.Key] || option.Value.Value != ""
	}
	return registries
}

// YarnrcName is the name of the settings of Yarn 1.
const YarnrcName = ".yarnrc"

const npmrcName = ".npmrc"

// NpmSettings is npm's file of settings, which other tools read too.
var NpmSettings = locks.SettingsFile{
	Name: npmrcName,
	Get:  func(s *engine.Snapshot, f *engine.File, key string) string { return NpmrcFile(s, f).Get(key) },
}
