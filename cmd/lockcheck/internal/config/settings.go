package config

import (
	"io/fs"
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

func (d *decoder) settings(n *tree.Node, into map[*engine.Setting]engine.Value) {
	declared := d.registry.Settings()
	var owners []string
	for _, setting := range declared {
		owners = append(owners, setting.Owner)
	}
	for _, group := range d.mapping(n) {
		owner := group.Key().Value
		if rule := d.registry.Rule(owner); rule != nil {
			owner = rule.Name
		}
		if !slices.Contains(owners, owner) {
			d.fail(group.Key().Span, "%q has no settings; %s", owner, engine.Suggest(owner, owners))
		}
		var keys []string
		for _, setting := range declared {
			if setting.Owner != owner {
				continue
			}
			keys = append(keys, setting.Key)
			if value := group.Get(setting.Key); value.Kind() > tree.Null {
				into[setting] = d.value(value, setting)
			}
		}
		d.keys(group, keys...)
	}
}

func (d *decoder) value(n *tree.Node, setting *engine.Setting) engine.Value {
	value := engine.Value{Span: n.Span()}
	switch setting.Kind {
	case engine.BoolSetting:
		d.check(n.Want(tree.Bool))
		value.Bool = n.True()
	case engine.WordSetting:
		value.Word = d.word(n, setting.Choices)
	case engine.PathSetting:
		if value.Word = path.Clean(d.word(n, nil)); !fs.ValidPath(value.Word) {
			d.fail(n.Span(), "%q must be a path inside the root", setting.Key)
		}
	case engine.WordsSetting:
		if n.Kind() != tree.Map || setting.Groups == nil {
			value.List = d.words(n, setting.Choices)
			break
		}
		d.keys(n, setting.Groups...)
		value.Groups = map[string][]string{}
		for _, group := range n.Members() {
			value.Groups[group.Key().Value] = d.words(group, setting.Choices)
		}
	case engine.GlobsSetting:
		value.List = d.globs(n)
	}
	return value
}
