package lockpolicy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/lockcheck/lockcheck/engine"
)

// A checker finds the faults of a policy that has the right shape. Many values end up as arguments
// of uv or pip, so it lets through none that could pass for an option.
type checker struct {
	*Policy
	faults
	indexes, platforms, locks []string
}

func check(p *Policy) faults {
	c := checker{Policy: p, indexes: slices.Sorted(maps.Keys(p.Index)), platforms: slices.Sorted(maps.Keys(p.Platform))}
	files := 0
	for _, lock := range p.Locks {
		c.locks = append(c.locks, lock.Name)
		if files++; !lock.Universal() {
			files += max(len(p.Platforms)-1, 0)
		}
	}
	c.limit("platforms", len(p.Platforms), tableLimit)
	c.limit("indexes", len(p.Index), tableLimit)
	c.limit("locks", len(p.Locks), tableLimit)
	if c.limit("lock files", files, outputLimit); len(c.faults) > 0 {
		return c.faults
	}
	c.settings()
	c.sources()
	c.bindings()
	for i := range p.Locks {
		c.lock(i)
	}
	c.installs()
	if p.Audit != nil {
		c.audit()
	}
	return c.faults
}

func (c *checker) limit(what string, count, most int) {
	if count > most {
		c.add(c.File.Whole(), what, fmt.Sprintf("the policy has %d %s, and the limit is %d", count, what, most), "use fewer")
	}
}

func (c *checker) settings() {
	c.required(c.Place, "the policy", "schema", "lock")
	c.value(c.Place, "compiler", isPath, pathForm)
	c.value(c.Place, "python", isRelease, `a version such as "3.11.0"`)
	c.value(c.Place, "requires-python", isSpecifier, `a range such as ">=3.11,<3.12"`)
	c.value(c.Place, "exclude-newer", isInstant, `a time with its zone, such as "2026-01-31T00:00:00Z"`)
	c.values(c.Place, "build-from-source", isName, packageForm)
	c.values(c.Place, "direct-urls", isName, packageForm)
	c.values(c.Place, "watch", doublestar.ValidatePattern, "a glob")
	if c.node.Get("default-index") != nil {
		c.mainIndex(c.At("default-index"), c.DefaultIndex)
	}
}

func (c *checker) sources() {
	for _, platform := range c.Platforms {
		c.name(platform.node.Key().Span, platform.Name)
		c.required(platform.Place, "a platform", "target")
		c.value(platform.Place, "target", isName, `one of uv's targets, such as "x86_64-manylinux_2_28"`)
		c.value(platform.Place, "macos", isRelease, `a version such as "13.0"`)
		if platform.Name == Universal {
			c.add(platform.At(), Universal, `"universal" stands for the locks that have no platform`, "give the platform another name")
		}
	}
	for _, name := range c.indexes {
		index := c.Index[name]
		c.name(index.node.Key().Span, name)
		c.required(index.Place, "an index", "url")
		c.value(index.Place, "url", isURL, "a URL that starts with https://, http:// or file://")
	}
}

func (c *checker) bindings() {
	type claim struct{ name, platform string }
	claimed := map[claim]bool{}
	for _, binding := range c.Bindings {
		c.required(binding.Place, "a binding", "packages", "index")
		c.values(binding.Place, "packages", isName, packageForm)
		c.values(binding.Place, "local", func(tag string) bool { return tag == "" || isName(tag) }, `a local tag without its plus sign, or ""`)
		for _, key := range []string{"platforms", "local"} {
			if binding.node.Get(key) != nil {
				c.required(binding.Place, "this binding", key)
			}
		}
		if binding.Index != "" {
			c.known(binding.At("index"), "index", binding.Index, c.indexes)
		}
		for i, name := range binding.Platforms {
			c.known(binding.Item("platforms", i), "platform", name, c.platforms)
		}
		platforms := slices.DeleteFunc(slices.Clone(c.Platforms), func(p *Platform) bool { return !binding.Covers(p) })
		if len(c.Platforms) == 0 {
			platforms = []*Platform{nil}
		}
		for i, name := range binding.Packages {
			twice := false
			for _, platform := range platforms {
				twice = twice || claimed[claim{name, platform.String()}]
				claimed[claim{name, platform.String()}] = true
			}
			if twice {
				c.add(binding.Item("packages", i), name, name+" is bound twice on one platform", "keep one binding, or give each its own platforms")
			}
		}
	}
}

func (c *checker) lock(position int) {
	lock := c.Locks[position]
	c.required(lock.Place, "a lock", "name", "output")
	if len(lock.Extends) == 0 {
		c.required(lock.Place, "a lock that extends none", "inputs")
	}
	c.value(lock.Place, "name", isName, nameForm)
	c.values(lock.Place, "inputs", isPath, pathForm)
	c.value(lock.Place, "output", func(output string) bool {
		return isPath(output) && !strings.ContainsAny(strings.ReplaceAll(output, platformVariable, ""), "{}")
	}, pathForm+", whose only variable is "+platformVariable)
	if lock.Name != "" && slices.Contains(c.locks[:position], lock.Name) {
		c.add(lock.At("name"), lock.Name, fmt.Sprintf("two locks are named %q", lock.Name), "rename one")
	}
	if !lock.Universal() && len(c.Platforms) == 0 {
		c.add(lock.At("output"), lock.Name, "the output names "+platformVariable+", but the policy has no platform", "add a [platform.NAME] table")
	}
	c.layers(position, "extends", lock.Extends)
	c.layers(position, "agrees-with", lock.AgreesWith)
	for _, n := range lock.node.Get("only-index").Members() {
		if key := n.Key(); !lock.Universal() {
			c.known(key.Span, "platform", key.Value, c.platforms)
		} else if key.Value != Universal {
			c.add(key.Span, key.Value, "a lock with no "+platformVariable+" in its output cannot have an index for one platform",
				`put `+platformVariable+` in the output, or use the key "universal"`)
		}
		c.mainIndex(n.Span(), n.Value())
	}
}

func (c *checker) layers(position int, key string, names []string) {
	lock := c.Locks[position]
	for i, name := range names {
		switch at, lower := lock.Item(key, i), slices.Index(c.locks, name); {
		case !c.known(at, "lock", name, c.locks):
		case lower >= position:
			c.add(at, name, fmt.Sprintf("the lock %q is used before it is made", name), "name only locks whose tables come earlier")
		case lock.Output != "" && lock.Universal() && !c.Locks[lower].Universal():
			c.add(at, name, fmt.Sprintf("a universal lock cannot build on %q, which differs by platform", name),
				"put "+platformVariable+" in this lock's output")
		}
	}
}

func (c *checker) installs() {
	table := Place{c.node.Get("install")}
	for _, n := range table.node.Members() {
		name := n.Key().Value
		c.name(n.Key().Span, name)
		c.required(table, "the install table", name)
		for i, stage := range c.Install[name] {
			c.known(table.Item(name, i), "lock", stage, c.locks)
		}
	}
}

func (c *checker) audit() {
	c.value(c.Audit.Place, "accepted", isPath, pathForm)
	bound := c.Bound(nil)
	for i, name := range c.Audit.NonPyPI {
		elsewhere := slices.ContainsFunc(bound[name], func(b *Binding) bool { return b.Index != c.DefaultIndex })
		if !elsewhere && !slices.Contains(c.DirectURLs, name) {
			c.add(c.Audit.Item("non-pypi", i), name, name+" comes from the default index, so it cannot be left out of the audit",
				"remove it from non-pypi, or say where it comes from with direct-urls or a [[bind]]")
		}
	}
	for _, surface := range c.Audit.Surfaces {
		c.name(surface.node.Key().Span, surface.Name)
		c.required(surface.Place, "a surface", "locks")
		c.values(surface.Place, "supplements", isPath, pathForm)
		for i, name := range surface.Locks {
			c.known(surface.Item("locks", i), "lock", name, c.locks)
		}
	}
}

// checkOutputs makes sure that writing a lock overwrites nothing else that the policy names.
func checkOutputs(p *Policy) (found faults) {
	// Paths are folded, as some file systems do.
	taken := map[string]string{strings.ToLower(p.File.Path): "the policy", strings.ToLower(p.Compiler): "the compiler's manifest"}
	if p.Audit != nil {
		taken[strings.ToLower(p.Audit.Accepted)] = "the list of accepted advisories"
	}
	for _, lock := range p.Locks {
		for _, input := range lock.Inputs {
			taken[strings.ToLower(input)] = fmt.Sprintf("an input of the lock %q, which needs it before it is made", lock.Name)
		}
		for _, output := range lock.Outputs {
			if other, clash := taken[strings.ToLower(output.Path)]; clash {
				found.add(lock.At("output"), output.Path, output.Path+" is also "+other, "give the lock another output")
			}
			taken[strings.ToLower(output.Path)] = fmt.Sprintf("an output of the lock %q", lock.Name)
		}
	}
	return found
}

func (c *checker) mainIndex(at engine.Span, name string) {
	if c.known(at, "index", name, c.indexes) && c.Index[name].Flat {
		c.add(at, name, fmt.Sprintf("the index %q is flat, so it can only be bound to packages", name), "name an index that is not flat")
	}
}
