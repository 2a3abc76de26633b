package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/bundler"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
)

// hashSwitches are the options and variables with which a tool accepts a file that differs from its lock.
var hashSwitches = []struct {
	format, program, option, variable string
	waives                            func(value string) bool
}{
	{format: "yarn", program: "yarn", option: "--update-checksums"},
	{format: "yarn-berry", program: "yarn", variable: "YARN_CHECKSUM_BEHAVIOR", waives: yarn.AcceptsAnyArchive},
	{format: "bun", program: "bun", option: "--no-verify", variable: "BUN_CONFIG_NO_VERIFY", waives: func(value string) bool { return value != "0" }},
	{format: "bundler", program: "bundle", variable: bundler.NoChecksums, waives: bundler.IsTrue},
}

// Waivers returns the options and variables that make the installs from a lock pass over its hashes.
func Waivers(lock *model.Lock, runs []*model.Install) []model.Text {
	var waivers []model.Text
	for _, s := range hashSwitches {
		if s.format != lock.Format {
			continue
		}
		for _, run := range runs {
			c := run.Command
			if !strings.HasPrefix(c.Name, s.program) || !slices.Contains(run.Locks, lock.File.Path) {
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
