package gradle

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A module is a name, GROUP:ARTIFACT, with the version that is asked for, if one is.
type module struct{ name, version model.Text }

// parseModule reads GROUP:NAME:VERSION:CLASSIFIER@TYPE, of which the first two are needed.
func parseModule(notation model.Text) (m module, ok bool) {
	notation, _, _ = notation.Cut("@")
	group, rest, ok := notation.Cut(":")
	name, rest, _ := rest.Cut(":")
	if !ok || group.Value == "" || name.Value == "" || strings.ContainsAny(group.Value+name.Value, " /") {
		return m, false
	}
	version, _, _ := rest.Cut(":")
	return module{notation.Slice(0, len(group.Value)+1+len(name.Value)), version}, true
}

// A catalog has what each accessor stands for, without the catalog's own name: a.b, bundles.a, plugins.a or versions.a.
type catalog map[string][]module

func accessor(alias string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(alias, "-", "."), "_", "."))
}

var catalogParser = &engine.Parser[catalog]{Parse: parseCatalog}

func parseCatalog(r *engine.Reading) (catalog, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, err
	}
	defer root.Release()
	c := catalog{}
	for _, section := range []string{"versions", "libraries", "plugins", "bundles"} {
		if err := root.Get(section).Want(tree.Map); err != nil {
			return nil, err
		}
		for _, n := range root.Get(section).Members() {
			key := strings.TrimPrefix(section+".", "libraries.") + accessor(n.Key().Value)
			if c[key], err = c.read(section, n); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (c catalog) read(section string, n *tree.Node) (modules []module, err error) {
	switch section {
	case "versions":
		return []module{{version: richVersion(n)}}, nil
	case "bundles":
		for _, alias := range n.Values() {
			modules = append(modules, c[accessor(alias)]...)
		}
		return modules, n.Want(tree.List)
	}
	notation := cmp.Or(n.Get("module"), n.Get("id"), n).Text()
	if group := n.Get("group"); group != nil {
		notation = model.Text{Value: group.Value() + ":" + n.Get("name").Value(), Span: n.Key().Span}
	}
	m, ok := parseModule(notation)
	if section == "plugins" {
		m.name, m.version, _ = notation.Cut(":")
		m.name.Value, ok = pluginModule(m.name.Value), m.name.Value != ""
	}
	if !ok {
		return nil, engine.Problemf(n.Key().Span, "%q names no module", n.Key().Value)
	}
	if ref := n.Get("version", "ref"); ref == nil {
		m.version = cmp.Or(richVersion(n.Get("version")), m.version)
	} else if shared := c["versions."+accessor(ref.Value())]; shared != nil {
		m.version = shared[0].version
	} else {
		return nil, engine.Problemf(ref.Span(), "[versions] has no %q", ref.Value())
	}
	return []module{m}, nil
}

// richVersion spells a version in the short notation: STRICT!!PREFERRED.
func richVersion(n *tree.Node) model.Text {
	strictly, prefer := n.Get("strictly"), n.Get("prefer")
	if strictly != nil {
		return model.Text{Value: strictly.Value() + "!!" + prefer.Value(), Span: strictly.Span()}
	}
	if require := n.Get("require"); prefer != nil && (require == nil || dynamic(require.Value())) {
		return model.Text{Value: "!!" + prefer.Value(), Span: prefer.Span()}
	}
	return cmp.Or(n.Get("require"), n).Text()
}
