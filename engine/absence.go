package engine

import (
	"errors"
	"strings"
)

// An Absence says why a checkout lacks content that belongs to the repository. Such a file is
// neither broken nor removed, and nothing is known of it. A [Source] returns it from Stat.
type Absence struct {
	Cause AbsenceCause
	// Submodule is the path of the submodule, for the two causes that have one.
	Submodule string
}

// AbsenceCause is a way in which a checkout can be incomplete.
type AbsenceCause int

// The causes. In a submodule it is not even known which files there are.
const (
	SparseCheckout AbsenceCause = iota + 1
	LFSPointer
	SubmoduleNotCheckedOut
	SubmoduleNotFetched
)

// Predicate gives the cause as the rest of a sentence that starts with the file's name.
func (a *Absence) Predicate() string {
	return [...]string{
		SparseCheckout:         "is left out by the sparse checkout",
		LFSPointer:             "is a Git LFS pointer",
		SubmoduleNotCheckedOut: "lies in a submodule that is not checked out",
		SubmoduleNotFetched:    "lies in a submodule whose commit has not been fetched",
	}[a.Cause]
}

// Help says how to get the content.
func (a *Absence) Help() string {
	return [...]string{
		SparseCheckout:         "run `git sparse-checkout disable`, or name the paths to check",
		LFSPointer:             "run `git lfs pull`",
		SubmoduleNotCheckedOut: "run `git submodule update --init --recursive`",
		SubmoduleNotFetched:    "run `git submodule foreach git fetch --unshallow`",
	}[a.Cause]
}

func (a *Absence) Error() string { return "the file " + a.Predicate() }

// Absence says why the file's content is not in this checkout. It is nil if the content is there,
// and for a file that is broken or unreadable.
func (f *File) Absence() *Absence {
	const maxPointer = 1024 // by the specification of Git LFS
	if f.absence == nil && f.info.Size < maxPointer && strings.HasPrefix(f.Text(), "version https://git-lfs.github.com/spec/") {
		return &Absence{Cause: LFSPointer}
	}
	return f.absence
}

// Absent reports whether a path is that of a file whose content is not in this checkout, or lies
// in a submodule that is not. It is false for a file that was deleted or is broken.
func (s *Snapshot) Absent(name string) bool {
	f := s.File(name)
	return f != nil && f.Absence() != nil
}

// Need records that a check rests on the file at a path, so that it is reported if it is
// [Snapshot.Absent]. Reading a file does the same.
func (s *Snapshot) Need(name string) {
	if s.Absent(name) {
		f := s.File(name)
		s.Reject(AsProblem(f, f.Absence()))
	}
}

// Without returns a snapshot of the same files that does not discover those that hide accepts.
// It still opens them for a file that points to them.
// It is meant for lockcheck's own loaders, not for rules.
func (s *Snapshot) Without(hide func(name string) bool) *Snapshot {
	next := s.Under(s.options)
	var shown []candidate
	for _, c := range s.found() {
		if !hide(c.path) {
			shown = append(shown, c)
		}
	}
	next.found = func() []candidate { return shown }
	return next
}

func absenceIn(err error) *Absence {
	absence, _ := errors.AsType[*Absence](err)
	return absence
}
