package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A hashSwitch is an option or a variable with which a tool accepts a file that differs from a lock of some format.
type hashSwitch struct {
	format, option, variable string
	// waives reads the value of the variable.
	waives func(value string) bool
}

// Waivers returns the options and variables that make the installs from a lock pass over its hashes.
func Waivers(lock *model.Lock, runs []*model.Install) []model.Text {
	var waivers []model.Text
	for _, run := range runs {
		c, known := run.Command, installerOf[run.Command.Name]
		if known == nil || !slices.Contains(run.Locks, lock.File.Path) {
			continue
		}
		for _, s := range known.switches {
			if s.format != lock.Format {
				continue
			}
			if s.option != "" && slices.ContainsFunc(c.Args, func(arg model.Word) bool { return arg.Value == s.option }) {
				waivers = append(waivers, model.Text{Value: s.option, Span: c.Span})
			}
			if word := c.Env[s.variable]; word.Value != "" && !strings.Contains(word.Value, "$") && s.waives(word.Value) {
				waivers = append(waivers, model.Text{Value: s.variable, Span: word.Span.Or(c.Span)})
			}
		}
	}
	return waivers
}
