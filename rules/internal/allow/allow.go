// Package allow matches the names of images and actions against the prefixes that a setting allows.
// It compares whole parts, so that acme allows neither acme-evil nor acme.evil.example.
package allow

import (
	"path"
	"slices"
	"strings"
)

// A Name is a host and a path, in lower case and cut at each slash.
type Name struct {
	Parts []string
	// Open says that a variable hides the parts that follow.
	Open bool
}

// Parse returns the parts of a name that come before any variable or placeholder.
func Parse(text string) Name {
	hidden := strings.IndexAny(text, "${<%(`")
	if hidden < 0 {
		return Name{Parts: strings.Split(strings.ToLower(text), "/")}
	}
	parts := strings.Split(strings.ToLower(text[:hidden]), "/")
	return Name{Parts: parts[:len(parts)-1], Open: true}
}

// Prefix returns the first n parts of a name, or as many as it has.
func (n Name) Prefix(parts int) string { return strings.Join(n.Parts[:min(parts, len(n.Parts))], "/") }

// A List has the allowed prefixes. In each of their parts, * stands for any text.
type List [][]string

// NewList reads the entries of a setting. For the parts of each, spell returns the form that names have.
func NewList(entries []string, spell func(parts []string) []string) List {
	list := make(List, len(entries))
	for i, entry := range entries {
		entry = strings.TrimSuffix(WithoutScheme(strings.ToLower(strings.TrimSpace(entry))), "/")
		list[i] = spell(strings.Split(entry, "/"))
	}
	return list
}

// WithoutScheme cuts off the https:// or the like with which a name may start.
func WithoutScheme(name string) string {
	if scheme, rest, found := strings.Cut(name, "://"); found && !strings.ContainsAny(scheme, "/${") {
		return rest
	}
	return name
}

// Allows reports whether a name starts with one of the prefixes.
func (l List) Allows(name Name) bool {
	return slices.ContainsFunc(l, func(prefix []string) bool { return len(prefix) <= len(name.Parts) && agree(prefix, name.Parts) })
}

// MayAllow reports whether one of the prefixes agrees with a name, as far as both go.
func (l List) MayAllow(name Name) bool {
	return slices.ContainsFunc(l, func(prefix []string) bool { return agree(prefix, name.Parts) })
}

// Refused returns the shortest start of a name, of at least some parts, below which nothing is allowed.
func (l List) Refused(name Name, parts int) string {
	for parts < len(name.Parts) && l.MayAllow(Name{Parts: name.Parts[:parts]}) {
		parts++
	}
	return name.Prefix(parts)
}

func agree(prefix, parts []string) bool {
	n := min(len(prefix), len(parts))
	return slices.EqualFunc(prefix[:n], parts[:n], func(pattern, part string) bool {
		if !strings.Contains(pattern, "*") { // the brackets of an IPv6 address are no pattern
			return pattern == part
		}
		matched, _ := path.Match(pattern, part) // a faulty pattern allows nothing
		return matched
	})
}
