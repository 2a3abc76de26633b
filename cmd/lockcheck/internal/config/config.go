// Package config reads .lockcheck.yaml, strictly.
package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Name is the configuration's file, at the root.
const Name = ".lockcheck.yaml"

// The values that preset and fail-on take, the default first.
var (
	Presets    = []string{string(engine.Standard), string(engine.Strict), string(engine.None)}
	FailLevels = []string{engine.Error.String(), engine.Warning.String(), engine.Unknown.String()}
)

// A Config is what the files say together. The zero value is that of no file.
type Config struct {
	// Files has their paths, each after those that it lies on.
	Files            []string
	Preset, FailOn   string
	Include, Exclude []string
	Changes          []engine.Change
	Severity         map[*engine.Rule]engine.Severity
	SeverityByPath   []engine.PathSeverity
	Settings         map[*engine.Setting]engine.Value
	Ignores          []*engine.Ignore
}

// layOver puts what one file says over a configuration.
func (d *decoder) layOver(c *Config, root *tree.Node, shared bool) {
	c.Preset = cmp.Or(d.word(root.Get("preset"), Presets), c.Preset)
	c.FailOn = cmp.Or(d.word(root.Get("fail-on"), FailLevels), c.FailOn)
	c.Exclude = append(c.Exclude, d.globs(root.Get("exclude"))...)
	c.Include = append(c.Include, d.globs(root.Get("include"))...)
	c.Changes = append(c.Changes, d.change(root))
	for rule, severity := range d.severities(root.Get("severity")) {
		c.Severity[rule] = severity
		for _, beneath := range c.SeverityByPath {
			delete(beneath.Severity, rule)
		}
	}
	for _, item := range d.list(root.Get("overrides")) {
		d.override(c, item)
	}
	d.settings(root.Get("settings"), c.Settings)
	for _, item := range d.list(root.Get("ignore")) {
		ignore := d.ignore(item)
		ignore.Shared = shared
		c.Ignores = append(c.Ignores, ignore)
	}
}

func (d *decoder) change(n *tree.Node) engine.Change {
	change := engine.Change{Enable: d.ruleNames(n.Get("enable")), Disable: d.ruleNames(n.Get("disable"))}
	for _, item := range n.Get("disable").Items() {
		d.optional(item, "disabled")
	}
	return change
}

func (d *decoder) override(c *Config, n *tree.Node) {
	d.keys(n, "paths", "enable", "disable", "severity")
	change := d.change(n)
	if change.Paths = d.globs(n.Get("paths")); len(change.Paths) == 0 {
		d.fail(n.Span(), "this override names no paths")
	}
	c.Changes = append(c.Changes, change)
	c.SeverityByPath = append(c.SeverityByPath, engine.PathSeverity{Paths: change.Paths, Severity: d.severities(n.Get("severity"))})
}

// severities lets a rule's own name win over its category's, wherever each is written.
func (d *decoder) severities(n *tree.Node) map[*engine.Rule]engine.Severity {
	byRule := map[*engine.Rule]engine.Severity{}
	for _, member := range d.mapping(n) {
		severity, _ := engine.ParseSeverity(d.word(member, []string{"error", "warning"}))
		named := d.registry.Rule(member.Key().Value)
		if severity == 0 {
			d.fail(member.Key().Span, "%q needs a severity: error or warning", member.Key().Value)
		}
		for _, rule := range d.rules(member.Key()) {
			if _, set := byRule[rule]; rule == named || !set && !rule.Mandatory {
				byRule[rule] = severity
			}
		}
	}
	return byRule
}

func (d *decoder) ignore(n *tree.Node) *engine.Ignore {
	d.keys(n, "rule", "path", "subject", "reason", "until")
	ignore := &engine.Ignore{
		Span: n.Get("rule").Span(), Rule: d.word(n.Get("rule"), nil), Reason: d.word(n.Get("reason"), nil),
		Path: d.glob(n.Get("path")), Subject: d.word(n.Get("subject"), nil), Until: d.word(n.Get("until"), nil),
	}
	switch {
	case ignore.Rule == "":
		d.fail(n.Span(), "this ignore names no rule")
	case strings.TrimSpace(ignore.Reason) == "":
		d.fail(n.Span(), "this ignore gives no reason")
	case n.Get("until").Kind() > tree.Null && !ignore.Dated():
		d.fail(n.Get("until").Span(), "%q is not a date; write the last day as YYYY-MM-DD", ignore.Until)
	default:
		d.rules(n.Get("rule").Text())
		d.optional(n.Get("rule"), "ignored")
	}
	return ignore
}

// optional refuses the name of a rule that must always run.
func (d *decoder) optional(name *tree.Node, verb string) {
	if rule := d.registry.Rule(name.Value()); rule != nil && rule.Mandatory {
		d.fail(name.Span(), "rule %s cannot be %s; exclude the path instead", rule.Name, verb)
	}
}

// Choose checks the value that a flag or variable gives to a setting.
func Choose(setting, value string, choices []string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %q; %s", setting, value, engine.Suggest(value, choices))
}
