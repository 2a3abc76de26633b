package js

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

func (m *Manifest) overrideMaps() []*tree.Node {
	return []*tree.Node{m.Setting("overrides"), m.Setting("resolutions"), m.Setting("pnpm", "overrides")}
}

// Overridden returns the names that a root manifest replaces somewhere in the graph. What is locked
// for such a name need not be what its dependents ask for.
func (m *Manifest) Overridden() map[string]bool {
	names := map[string]bool{}
	for _, overrides := range m.overrideMaps() {
		for _, top := range overrides.Members() {
			for node := range top.All() {
				names[OverrideTarget(node.Key().Value)] = true
			}
		}
	}
	return names
}

// OverrideTarget returns the name that a selector is about: "b" in "b@^1", "a/b", "**/b" and "a@1>b".
func OverrideTarget(selector string) string {
	for i := 1; i < len(selector); i++ {
		if selector[i] == '>' && !strings.Contains(" |@", selector[i-1:i]) { // and not part of a range
			selector = selector[i+1:]
			break
		}
	}
	scope, name := "", ""
	for step := range strings.SplitSeq(selector, "/") {
		if strings.HasPrefix(step, "@") {
			scope = step + "/"
			continue
		}
		bare, spec, _ := strings.Cut(step, "@")
		if name, scope = scope+bare, ""; strings.Contains(spec, ":") && !strings.HasPrefix(spec, "npm:") {
			break // the rest is a path or a URL
		}
	}
	return name
}

// Catalogs are the named sets of specs that a dependency can refer to, as "catalog:NAME".
type Catalogs struct {
	// Holder has the members `catalog` and `catalogs`.
	Holder *tree.Node
}

// Entry returns what a catalog has for a dependency that refers to it, or nil.
func (c Catalogs) Entry(d Dependency) *tree.Node {
	catalog, refers := strings.CutPrefix(d.Spec.Value, "catalog:")
	if !refers {
		return nil
	}
	catalog = cmp.Or(strings.TrimSpace(catalog), "default")
	entry := c.Holder.Get("catalogs", catalog, d.Name.Value)
	if catalog == "default" {
		entry = cmp.Or(c.Holder.Get("catalog", d.Name.Value), entry)
	}
	return cmp.Or(entry.Get("specifier"), entry) // as pnpm's lock has it
}

// Expand puts a catalog's spec in the place of a reference to it.
func (c Catalogs) Expand(d Dependency) Dependency {
	if entry := c.Entry(d); entry != nil {
		d.Spec = entry.Text()
	}
	return d
}
