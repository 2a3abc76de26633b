package installer

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// A source is one way to tell a tool where to look for packages.
type source struct {
	role model.RegistryRole
	// variables are in the order in which they count.
	options, variables argv.Set
	// keys are those of the tool's own command for settings.
	keys argv.Set
}

// lookIn notes the registries that a command line and its environment name, for the installs that follow from it.
func (c *call) lookIn(sources []source, line argv.Line) {
	for _, s := range sources {
		words := line.Values(s.options)
		add := func(word model.Text) {
			if word.Value != "" && (s.role != model.MainRegistry || len(words) == 0) {
				words = append(words, model.Word{Text: word})
			}
		}
		for name := range strings.FieldsSeq(string(s.variables)) {
			add(c.Env[name].Text)
		}
		for name := range strings.FieldsSeq(string(s.keys)) {
			add(cmp.Or(c.config[configKey{c.Name, name, true}].Text, c.config[configKey{c.Name, name, false}].Text))
		}
		if s.role == model.MainRegistry && len(words) > 1 {
			words = words[len(words)-1:]
		}
		for _, word := range words {
			c.addRegistries(s.role, word)
		}
	}
	for _, option := range line.Options {
		if strings.HasPrefix(option.Name, "--@") && strings.HasSuffix(option.Name, ":registry") {
			c.addRegistries(model.BoundRegistry, option.Value)
		}
	}
}

// addRegistries notes each address of a list. A bare name, such as a channel's, and a path are none.
func (c *call) addRegistries(role model.RegistryRole, list model.Word) {
	for rest := list.Text; rest.Value != ""; {
		end := strings.IndexAny(rest.Value+" ", " \t\n,|")
		address := rest.Slice(0, end)
		rest = rest.Slice(min(end+1, len(rest.Value)), len(rest.Value))
		scheme, _, remote := strings.Cut(address.Value, "://")
		if remote { // uv has NAME=URL
			address = address.Slice(strings.IndexByte(scheme, '=')+1, len(address.Value))
		}
		if remote && scheme != "file" || strings.HasPrefix(address.Value, "$") || role == model.UnverifiedRegistry && address.Value != "" {
			address.Span = address.Span.Or(c.Span)
			c.registries = append(c.registries, model.Registry{URL: address, Role: role})
		}
	}
}
