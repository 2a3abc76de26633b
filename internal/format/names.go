package format

import (
	"path"
	"strings"
)

// Names finds things by the names of their files. A name may hold one star, which stands for some
// text, and may start with directories. The zero value is empty.
type Names[T any] struct {
	// Patterns are filed under their last letter, since every path of the repository comes by.
	filed [256][]pattern[T]
}

// A pattern is a name, cut at its last slash and at its star.
type pattern[T any] struct {
	dir, prefix, suffix string
	starred             bool
	value               T
}

// Add files a value under a name.
func (n *Names[T]) Add(name string, value T) {
	p, last := pattern[T]{value: value}, name[len(name)-1]
	p.dir, p.suffix = path.Split(name)
	if prefix, suffix, starred := strings.Cut(p.suffix, "*"); starred {
		p.prefix, p.suffix, p.starred = prefix, suffix, true
	}
	n.filed[last] = append(n.filed[last], p)
}

// Of returns the values whose name a path has, in the order in which they were added.
func (n *Names[T]) Of(name string) (found []T) {
	candidates := n.filed[name[len(name)-1]]
	for i := range candidates {
		if candidates[i].matches(name) {
			found = append(found, candidates[i].value)
		}
	}
	return found
}

func (p *pattern[T]) matches(name string) bool {
	rest, ok := strings.CutSuffix(name, p.suffix)
	if !ok {
		return false
	}
	dir, start := path.Split(rest)
	above, inDir := strings.CutSuffix(dir, p.dir)
	return strings.HasPrefix(start, p.prefix) && (len(start) > len(p.prefix)) == p.starred && inDir && (above == "" || strings.HasSuffix(above, "/"))
}
