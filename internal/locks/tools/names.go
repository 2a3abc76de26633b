package tools

import (
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
)

var (
	ownLocks   = index(func(t *locks.Tool) []string { return t.Locks })
	otherLocks = index(func(t *locks.Tool) []string { return t.OtherLocks })
	manifests  = index(func(t *locks.Tool) []string { return t.Manifests })
)

// ForLock returns the tool whose lock the file at a path may be, or nil.
func ForLock(name string) *locks.Tool {
	if found := ownLocks.Of(name); found != nil {
		return found[0]
	}
	if found := otherLocks.Of(name); found != nil {
		return found[0]
	}
	return nil
}

// Claims reports whether a path has a name that only a lock has.
func Claims(name string) bool { return ownLocks.Of(name) != nil }

// ForManifest returns the tools whose manifest the file at a path may be, in the order of [All].
func ForManifest(name string) []*locks.Tool { return manifests.Of(name) }

func index(names func(*locks.Tool) []string) *format.Names[*locks.Tool] {
	filed := &format.Names[*locks.Tool]{}
	for _, tool := range All {
		for _, name := range names(tool) {
			filed.Add(name, tool)
		}
	}
	return filed
}
