package engine

// A Borrower is a [Source] that has files in common with another snapshot, as a commit has with the work tree.
// It is meant for lockcheck's own commands.
type Borrower interface {
	// Borrow returns the other snapshot's file if the source has the same bytes at that path, and else nil.
	Borrow(name string) *File
}

// borrow returns a file that is already known elsewhere, so that it is not read or parsed again, or nil.
func (s *state) borrow(name string) *File {
	borrower, ok := s.source.(Borrower)
	if _, replaced := s.overlay[name]; replaced || !ok {
		return nil
	}
	return borrower.Borrow(name)
}
