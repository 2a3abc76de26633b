package engine

import "slices"

// A Tracker is a [Source] that lists files which version control does not hold yet. It may leave
// out those in [ForeignDirs], which take the longest to look for.
// It is meant for lockcheck's own commands.
type Tracker interface {
	// Untracked returns, sorted, all files that have never been added and are not ignored.
	Untracked() []string
}

// Listed reports whether a file belongs to the repository. One that git ignores does not.
func (s *Snapshot) Listed(name string) bool { return s.answer(question{isListed, name}) }

func (s *Snapshot) listed(name string) bool {
	if has(s.paths, name) {
		return true
	}
	foreign, _ := classify(name)
	return foreign && s.File(name) != nil && has(s.untracked(), name)
}

// Tracked reports whether a clone would get a file. It may start git, so prefer [Snapshot.Listed].
// Outside version control every listed file counts.
func (s *Snapshot) Tracked(name string) bool {
	return has(s.untraced().paths, name) && !has(s.untracked(), name)
}

// Paths returns the files of the repository, sorted. Do not change the slice. It may start git, so
// prefer [Snapshot.Find] and [Snapshot.Glob].
func (s *Snapshot) Paths() []string { return s.untraced().all() }

// KnownPaths is like [Snapshot.Paths], but never starts git. It may lack new files in [ForeignDirs],
// though none that can be discovered.
// It is meant for lockcheck's own loaders, not for rules.
func (s *Snapshot) KnownPaths() []string { return s.untraced().paths }

func (s *Snapshot) searchAll() []string {
	unlisted := slices.DeleteFunc(slices.Clone(s.untracked()), func(name string) bool { return has(s.paths, name) })
	if len(unlisted) == 0 {
		return s.paths
	}
	paths := slices.Concat(s.paths, unlisted)
	slices.Sort(paths)
	return paths
}

// Below returns the sorted paths of the files below a directory. Do not change the slice.
// It may start git.
func (s *Snapshot) Below(dir string) []string {
	if !s.untraced().hasDir(dir) {
		return below(s.paths, dir)
	}
	return below(s.Paths(), dir)
}

// Holds reports whether a path is a file of the repository, or a directory with one below it.
func (s *Snapshot) Holds(name string) bool { return s.answer(question{isHeld, name}) }

func (s *Snapshot) holds(name string) bool {
	return len(below(s.paths, name)) > 0 || s.Listed(name) ||
		s.hasDir(name) && s.mayHideNewFiles(name, "*/*") && len(s.Below(name)) > 0 // only this starts git
}

// hasDir is like [Snapshot.IsDir], but false in an absent submodule, where there is nothing to search.
func (s *Snapshot) hasDir(name string) bool { return s.IsDir(name) && s.File(name) == nil }

func (s *Snapshot) untracked() []string {
	if tracker, ok := s.source.(Tracker); ok {
		return tracker.Untracked()
	}
	return nil
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

func below(sorted []string, dir string) []string {
	if dir == "." {
		return sorted
	}
	start, _ := slices.BinarySearch(sorted, dir+"/")
	end, _ := slices.BinarySearch(sorted, dir+"0") // the character after the slash
	return sorted[start:end]
}
