package engine

// A Tracker is a [Source] that lists files which version control does not hold yet. It may leave
// out those in [ForeignDirs], which take the longest to look for.
type Tracker interface {
	// Untracked reports whether a file has never been added, and is not ignored.
	Untracked(name string) bool
}

// Listed reports whether a file belongs to the repository. One that git ignores does not.
func (s *Snapshot) Listed(name string) bool {
	if s.inPaths(name) {
		return true
	}
	tracker, ok := s.source.(Tracker)
	foreign, _ := classify(name)
	return ok && foreign && s.File(name) != nil && tracker.Untracked(name)
}

// Tracked reports whether a clone would get a file. It may start git, so prefer [Snapshot.Listed].
// Outside version control every listed file counts.
func (s *Snapshot) Tracked(name string) bool {
	tracker, ok := s.source.(Tracker)
	return s.Listed(name) && (!ok || !tracker.Untracked(name))
}
