package engine

// A Tracker is a [Source] that lists files which version control does not hold yet.
type Tracker interface {
	// Untracked reports whether a listed file has never been added.
	Untracked(name string) bool
}

// Tracked reports whether a clone would get a file. It may start git, so prefer [Snapshot.Listed].
// Outside version control every listed file counts.
func (s *Snapshot) Tracked(name string) bool {
	tracker, ok := s.source.(Tracker)
	return s.Listed(name) && (!ok || !tracker.Untracked(name))
}
