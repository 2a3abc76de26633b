package inputs

import (
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// Unlocked returns the manifests that ask for packages and have no lock in the repository.
func Unlocked(s *engine.Snapshot) []*model.Manifest { return unlockedManifests.Get(s) }

var unlockedManifests = &engine.Loader[[]*model.Manifest]{Load: findUnlocked}

func findUnlocked(s *engine.Snapshot) []*model.Manifest {
	answered := map[*engine.File]bool{}
	read := map[string]bool{}
	for _, lock := range everyLock.Get(s) {
		read[lock.File.Path] = true
		for _, manifest := range lock.Manifests {
			answered[manifest.File] = answered[manifest.File] || s.Listed(lock.File.Path)
		}
	}
	// A lock that is excluded, absent or unreadable cannot say which manifests are its own.
	unread := map[place]bool{}
	for _, name := range s.KnownPaths() {
		if tool := tools.ForLock(name); tool != nil && !read[name] && s.File(name) != nil {
			unread[place{path.Dir(name), tool.Ecosystem.Name}] = true
		}
	}
	var unlocked []*model.Manifest
	for _, m := range Manifests.Get(s) {
		if m.Lock != "" && len(m.Requirements) > 0 && !answered[m.File] && !(place{m.File.Dir(), m.Ecosystem}).below(unread) && !lockMayBeAbsent(s, m) {
			unlocked = append(unlocked, m)
			if !read[m.File.Path] { // one that stands in for its own lock is counted by its packages
				s.Tally(engine.Input{Span: m.File.Whole(), Name: m.File.Path, State: engine.InputFloating, Kind: "unlocked"})
			}
		}
	}
	return unlocked
}

// lockMayBeAbsent reports whether this checkout lacks a file that could be a manifest's lock, or
// could make it a member of a workspace that has one.
func lockMayBeAbsent(s *engine.Snapshot, m *model.Manifest) bool {
	roots := []string{m.File.Name()}
	for _, tool := range tools.Of(m.Ecosystem) {
		if tool.WorkspaceFile != "" {
			roots = append(roots, tool.WorkspaceFile)
		}
	}
	for dir := range format.Upward(m.File.Dir()) {
		if slices.ContainsFunc(roots, func(name string) bool { return s.Absent(path.Join(dir, name)) }) {
			return true
		}
	}
	return pipLockAbsent(s, m)
}

// A place is a directory as one ecosystem's tools see it.
type place struct {
	dir       string
	ecosystem model.Ecosystem
}

// below reports whether the place, or one above it, is in a set.
func (p place) below(set map[place]bool) bool {
	for !set[p] && p.dir != "." {
		p.dir = path.Dir(p.dir)
	}
	return set[p]
}
