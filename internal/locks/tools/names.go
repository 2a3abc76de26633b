package tools

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/internal/locks"
)

var (
	ownLocks   = index(func(t *locks.Tool) []string { return t.Locks })
	otherLocks = index(func(t *locks.Tool) []string { return t.OtherLocks })
	manifests  = index(func(t *locks.Tool) []string { return t.Manifests })
)

// ForLock returns the tool whose lock the file at a path may be, or nil.
func ForLock(name string) *locks.Tool {
	if found := ownLocks.find(name); found != nil {
		return found[0]
	}
	if found := otherLocks.find(name); found != nil {
		return found[0]
	}
	return nil
}

// Claims reports whether a path has a name that only a lock has.
func Claims(name string) bool { return ownLocks.find(name) != nil }

// ForManifest returns the tools whose manifest the file at a path may be, in the order of [All].
func ForManifest(name string) []*locks.Tool { return manifests.find(name) }

// A pattern is a name, cut at its last slash and at its star.
type pattern struct {
	dir, prefix, suffix string
	starred             bool
	tool                *locks.Tool
}

func (p *pattern) matches(name string) bool {
	rest, ok := strings.CutSuffix(name, p.suffix)
	if !ok {
		return false
	}
	dir, start := path.Split(rest)
	above, inDir := strings.CutSuffix(dir, p.dir)
	return strings.HasPrefix(start, p.prefix) && (len(start) > len(p.prefix)) == p.starred && inDir && (above == "" || strings.HasSuffix(above, "/"))
}

// patterns are filed under their last letter, since every path of the repository comes by.
type patterns [256][]pattern

func index(names func(*locks.Tool) []string) *patterns {
	filed := new(patterns)
	for _, tool := range All {
		for _, name := range names(tool) {
			filed.add(name, tool)
		}
	}
	return filed
}

func (filed *patterns) add(name string, tool *locks.Tool) {
	p, last := pattern{tool: tool}, name[len(name)-1]
	p.dir, p.suffix = path.Split(name)
	if prefix, suffix, starred := strings.Cut(p.suffix, "*"); starred {
		p.prefix, p.suffix, p.starred = prefix, suffix, true
	}
	filed[last] = append(filed[last], p)
}

func (filed *patterns) find(name string) (found []*locks.Tool) {
	candidates := filed[name[len(name)-1]]
	for i := range candidates {
		if candidates[i].matches(name) {
			found = append(found, candidates[i].tool)
		}
	}
	return found
}
