package engine

// A borrower is a [Source] that has files in common with another snapshot, as a commit has with the work tree.
type borrower interface {
	// Borrow returns the other snapshot's file if the source has the same bytes at that path, and else nil.
	Borrow(name string) *File
}

// borrow returns a file that is already known elsewhere, so that it is not read or parsed again, or nil.
func (s *state) borrow(name string) *File {
	source, ok := s.source.(borrower)
	if _, replaced := s.overlay[name]; replaced || !ok {
		return nil
	}
	return source.Borrow(name)
}
