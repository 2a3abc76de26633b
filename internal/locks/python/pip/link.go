package pip

import (
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Link turns the locks among files into the common model, each with the manifests that it was
// compiled from and the locks that those build on. Those may be among the locks already linked.
func Link(s *engine.Snapshot, files []*File, linked ...*model.Lock) []*model.Lock {
	l := linker{snapshot: s, locks: map[*engine.File]*model.Lock{}, compiled: map[*engine.File]*File{}}
	for _, lock := range linked {
		l.locks[lock.File] = lock
	}
	var locks []*model.Lock
	var parsed []*File
	for _, f := range files {
		if f.IsLock() {
			lock := f.Lock()
			lock.Relock = f.relock(s)
			lock.AddHashes = addHashes(lock)
			l.locks[f.File], locks, parsed = lock, append(locks, lock), append(parsed, f)
			l.compiled[manifestOf(s, f)] = f
		}
	}
	for _, f := range parsed {
		l.joinIncludes(f)
		c := compilation{linker: l, file: f, lock: l.locks[f.File], drift: NewDrift(f), seen: map[*engine.File]bool{f.File: true}}
		for _, source := range manifestsOf(s, f) {
			if manifest, ok := Parser.Get(s, source); !ok {
				c.drift.Incomplete()
			} else if !c.seen[source] {
				c.follow(manifest, role{})
			}
		}
		c.lock.Manifests = c.drift.Manifests()
	}
	return locks
}

// manifestsOf returns the requirements files that a lock was compiled from: the one of its name, and those that its header adds.
func manifestsOf(s *engine.Snapshot, lock *File) []*engine.File {
	var files []*engine.File
	if own := manifestOf(s, lock); own != nil {
		files = append(files, own)
	}
	if c, ok := lock.Command(s); ok {
		for _, source := range c.Sources(s) {
			if extension := path.Ext(source.Path); extension != ".in" && extension != ".txt" {
				continue
			}
			if f, err := Parser.Peek(source); err == nil && !f.IsLock() {
				files = append(files, source)
			}
		}
	}
	return files
}

// manifestOf returns the X.in beside X.txt, or the X.in or X.txt beside X.lock.
func manifestOf(s *engine.Snapshot, lock *File) *engine.File {
	if source := s.File(withExtension(lock.File, ".in")); source != nil && source != lock.File {
		return source
	}
	if source := s.File(withExtension(lock.File, ".txt")); source != nil && path.Ext(lock.File.Path) == ".lock" {
		if f, err := Parser.Peek(source); err == nil && !f.IsLock() {
			return source
		}
	}
	return nil
}

type linker struct {
	snapshot *engine.Snapshot
	locks    map[*engine.File]*model.Lock
	compiled map[*engine.File]*File // the lock of each manifest
}

// joinIncludes accounts for what a hashed lock itself includes. pip installs all of that together,
// so another lock must agree with it, and any other requirement needs a hash too.
func (l linker) joinIncludes(f *File) {
	if !f.Hashed || len(f.Includes) == 0 {
		return
	}
	lock, named := l.locks[f.File], map[string]bool{}
	for _, entry := range f.Entries {
		named[entry.label()] = true
	}
	for _, include := range f.Includes {
		target, ok := Parser.Get(l.snapshot, f.Target(l.snapshot, include))
		switch {
		case !ok || target == f:
		case l.locks[target.File] != nil:
			lock.Layers = append(lock.Layers, model.Layer{Lower: l.locks[target.File], Span: include.Path.Span})
		case !include.Constraint && !target.IsLock():
			for _, entry := range target.Entries {
				if !named[entry.label()] {
					lock.Packages, named[entry.label()] = append(lock.Packages, entry.Package()), true
				}
			}
		}
	}
}

// A compilation follows the manifests of one lock.
type compilation struct {
	linker
	file  *File
	lock  *model.Lock
	drift *Drift
	seen  map[*engine.File]bool
}

// role is how a manifest was reached.
type role struct{ constraint, inherited bool }

func (c compilation) follow(manifest *File, as role) {
	c.seen[manifest.File] = true
	c.drift.Compare(manifest, as.constraint).Inherited = as.inherited
	for _, include := range manifest.Includes {
		target, ok := Parser.Get(c.snapshot, manifest.Target(c.snapshot, include))
		if !ok {
			c.drift.Incomplete()
			continue
		}
		if c.seen[target.File] {
			continue
		}
		lower := c.lowerLock(target, include)
		if lower != nil && !as.inherited {
			c.lock.Layers = append(c.lock.Layers, model.Layer{Lower: lower, Cumulative: !include.Constraint, Span: include.Path.Span})
		}
		if !target.IsLock() {
			c.follow(target, role{constraint: include.Constraint, inherited: as.inherited || lower != nil})
		}
	}
}

// lowerLock returns the lock that an include ties this one to, or nil.
func (c compilation) lowerLock(target *File, include Include) *model.Lock {
	if target.IsLock() {
		return c.locks[target.File]
	}
	// Locks that were resolved for different Pythons or platforms rightly differ.
	if lower := c.compiled[target.File]; lower != nil && !include.Constraint && lower.Header.Target == c.file.Header.Target {
		return c.locks[lower.File]
	}
	return nil
}
