package js

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Extensions are the dependencies that `packageExtensions` adds, by the name of the package that gets them.
type Extensions map[string][]extension

type extension struct {
	versions string
	needs    []Dependency
}

// ReadExtensions reads a map of selectors to partial manifests. It passes over one that is malformed.
func ReadExtensions(node *tree.Node) Extensions {
	extensions := Extensions{}
	for _, member := range node.Members() {
		name, versions := SplitDescriptor(member.Key().Value)
		needs, _ := Dependencies(member)
		extensions[name] = append(extensions[name], extension{versions, needs})
	}
	return extensions
}

// For returns what they offer to one version of a package.
func (e Extensions) For(name, version string) []Dependency {
	var needs []Dependency
	for _, extension := range e[name] {
		if Satisfies(version, extension.versions) {
			needs = append(needs, extension.needs...)
		}
	}
	return needs
}

// Extend returns a project's dependencies with those that they add. Its own win.
func (e Extensions) Extend(m *Manifest) []Dependency {
	return slices.Concat(m.Dependencies, slices.DeleteFunc(e.For(m.Name.Value, m.Version.Value), func(d Dependency) bool {
		return m.Setting(d.Section.String(), d.Name.Value) != nil
	}))
}

// SortedMembers returns the members of a map in the order of their keys, in which tools hash them.
func SortedMembers(node *tree.Node) []*tree.Node {
	return slices.SortedFunc(slices.Values(node.Members()), func(a, b *tree.Node) int { return strings.Compare(a.Key().Value, b.Key().Value) })
}
