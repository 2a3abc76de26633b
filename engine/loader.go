package engine

// A Loader links files into a model of the repository. Its result is kept with the snapshot and
// shared between rules: nobody may change it. Declare it as a package variable.
//
// A loader may get other loaders, but not in a cycle, which Go's rules for initialising package
// variables already forbid. Cycles between files are the loader's own to detect.
type Loader[T any] struct {
	Load func(*Snapshot) T
}

// Get loads the model, unless that has been done.
func (l *Loader[T]) Get(s *Snapshot) T {
	s = s.untraced()
	return once(&s.loaded, l, func() T { return l.Load(s) })
}
