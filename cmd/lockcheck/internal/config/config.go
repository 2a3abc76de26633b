// Package config reads .lockcheck.yaml, strictly.
package config

import (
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

// A Config is what the file says. The zero value is that of no file.
type Config struct {
	Preset, FailOn   string
	Include, Exclude []string
	Rules            engine.Change
	Severity         map[*engine.Rule]engine.Severity
	Settings         map[*engine.Setting]engine.Value
	Ignores          []*engine.Ignore
}

var parser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: tree.YAML}

// Read decodes a configuration, which may be nil. An error gives its place and the nearest valid name.
func Read(f *engine.File, registry *engine.Registry) (*Config, error) {
	c := &Config{Severity: map[*engine.Rule]engine.Severity{}, Settings: map[*engine.Setting]engine.Value{}}
	if f == nil {
		return c, nil
	}
	root, err := parser.Peek(f)
	if err != nil {
		return nil, engine.AsProblem(f, err)
	}
	d := decoder{registry: registry}
	if version := root.Get("version"); version != nil && version.Value() != "1" {
		d.fail(version.Span(), "this lockcheck reads version 1 of the configuration, not %q", version.Value())
	}
	d.keys(root, "version", "preset", "fail-on", "exclude", "include", "enable", "disable", "severity", "settings", "ignore")
	c.Preset = d.word(root.Get("preset"), Presets)
	c.FailOn = d.word(root.Get("fail-on"), FailLevels)
	c.Exclude, c.Include = d.globs(root.Get("exclude")), d.globs(root.Get("include"))
	c.Rules = engine.Change{Enable: d.ruleNames(root.Get("enable")), Disable: d.ruleNames(root.Get("disable"))}
	for _, item := range root.Get("disable").Items() {
		d.optional(item, "disabled")
	}
	d.severities(root.Get("severity"), c.Severity)
	d.settings(root.Get("settings"), c.Settings)
	for _, item := range d.list(root.Get("ignore")) {
		c.Ignores = append(c.Ignores, d.ignore(item))
	}
	return c, d.err
}

// severities lets a rule's own name win over its category's, wherever each is written.
func (d *decoder) severities(n *tree.Node, into map[*engine.Rule]engine.Severity) {
	for _, member := range d.mapping(n) {
		severity, _ := engine.ParseSeverity(d.word(member, []string{"error", "warning"}))
		named := d.registry.Rule(member.Key().Value)
		if severity == 0 {
			d.fail(member.Key().Span, "%q needs a severity: error or warning", member.Key().Value)
		}
		for _, rule := range d.rules(member.Key()) {
			if _, set := into[rule]; rule == named || !set && !rule.Mandatory {
				into[rule] = severity
			}
		}
	}
}

func (d *decoder) ignore(n *tree.Node) *engine.Ignore {
	d.keys(n, "rule", "path", "subject", "reason")
	ignore := &engine.Ignore{
		Span: n.Get("rule").Span(), Rule: d.word(n.Get("rule"), nil), Reason: d.word(n.Get("reason"), nil),
		Path: d.glob(n.Get("path")), Subject: d.word(n.Get("subject"), nil),
	}
	switch {
	case ignore.Rule == "":
		d.fail(n.Span(), "this ignore names no rule")
	case strings.TrimSpace(ignore.Reason) == "":
		d.fail(n.Span(), "this ignore gives no reason")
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
