package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A decoder checks values as it reads them, and keeps the first error. A key with no value
// counts as absent, since that is what commenting out a list's items leaves.
type decoder struct {
	registry *engine.Registry
	err      error
}

func (d *decoder) check(err error) { d.err = cmp.Or(d.err, err) }

func (d *decoder) fail(at engine.Span, format string, args ...any) {
	d.check(engine.Problemf(at, format, args...))
}

func (d *decoder) want(n *tree.Node, kind tree.Kind) {
	if n.Kind() != tree.Null {
		d.check(n.Want(kind))
	}
}

func (d *decoder) mapping(n *tree.Node) []*tree.Node {
	d.want(n, tree.Map)
	return n.Members()
}

func (d *decoder) list(n *tree.Node) []*tree.Node {
	d.want(n, tree.List)
	return n.Items()
}

func (d *decoder) keys(n *tree.Node, valid ...string) {
	for _, member := range d.mapping(n) {
		if key := member.Key(); !slices.Contains(valid, key.Value) {
			d.fail(key.Span, "unknown key %q; %s", key.Value, engine.Suggest(key.Value, valid))
		}
	}
}

// word reads a scalar, which must be one of the choices if there are any.
func (d *decoder) word(n *tree.Node, choices []string) string {
	if n.Kind() >= tree.List {
		d.want(n, tree.String)
	} else if n.Kind() > tree.Null && len(choices) > 0 && !slices.Contains(choices, n.Value()) {
		d.fail(n.Span(), "unknown value %q; %s", n.Value(), engine.Suggest(n.Value(), choices))
	}
	return n.Value()
}

func (d *decoder) words(n *tree.Node, choices []string) []string {
	var words []string
	for _, item := range d.list(n) {
		words = append(words, d.word(item, choices))
	}
	return words
}

func (d *decoder) glob(n *tree.Node) string {
	glob := d.word(n, nil)
	if !doublestar.ValidatePattern(glob) {
		d.fail(n.Span(), "%q is not a valid glob", glob)
	}
	// Taken for a plain character, it would leave unchecked what it was meant to bring back.
	if strings.HasPrefix(glob, "!") {
		d.fail(n.Span(), `a glob cannot be negated; narrow the others, or write \! for a name that starts with it`)
	}
	return glob
}

func (d *decoder) globs(n *tree.Node) []string {
	var globs []string
	for _, item := range d.list(n) {
		globs = append(globs, d.glob(item))
	}
	return globs
}

func (d *decoder) rules(name model.Text) []*engine.Rule {
	rules, err := d.registry.Resolve([]string{name.Value})
	if err != nil {
		d.fail(name.Span, "%v", err)
	}
	return rules
}

func (d *decoder) ruleNames(n *tree.Node) []string {
	for _, item := range d.list(n) {
		d.want(item, tree.String)
		d.rules(item.Text())
	}
	return n.Values()
}
