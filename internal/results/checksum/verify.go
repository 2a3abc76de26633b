package checksum

import (
	"bytes"
	"crypto"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
)

// State is how a file answers to a hash.
type State int

// The states. The last three say that this checkout does not show the content.
const (
	Matches State = iota
	Differs
	// LineEnds is a file that differs, and would match with the other kind of line end.
	LineEnds
	Absent
	// Outside is a path that leaves the root, by its name or through a link.
	Outside
	// NotCheckedOut is a file with an [engine.Absence].
	NotCheckedOut
	LinkAsText
	Unreadable
)

// An Observation is what was found at a path.
type Observation struct {
	State State
	// Digest is the file's hash, if it could be read.
	Digest string
	// Err says why a file is [Unreadable].
	Err error
	// Absence says why it is [NotCheckedOut].
	Absence *engine.Absence
}

// Known reports whether Digest is that of the file's real content.
func (o Observation) Known() bool {
	return o.State == Matches || o.State == Differs || o.State == LineEnds
}

// smallFile bounds the files that are read a second time to explain a difference.
const smallFile = 1 << 20

// Observe hashes the file at a path, and compares it with the digest that is wanted.
func Observe(s *engine.Snapshot, name string, algorithm crypto.Hash, want string) Observation {
	if name == "" {
		return Observation{State: Outside}
	}
	f := s.File(name)
	if f == nil {
		return Observation{State: Absent}
	}
	if f.Size() == 0 && f.Absence() != nil { // a pointer is hashed first, since a list may hold its own hash
		return Observation{State: NotCheckedOut, Absence: f.Absence()}
	}
	switch got, err := f.Digest(algorithm); {
	case errors.Is(err, engine.ErrOutside):
		return Observation{State: Outside}
	case errors.Is(err, engine.ErrDangling):
		return Observation{State: Absent}
	case err != nil:
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // its path may be absolute
		}
		return Observation{State: Unreadable, Err: err}
	case got == want:
		return Observation{State: Matches, Digest: got}
	case f.Absence() != nil:
		return Observation{State: NotCheckedOut, Digest: got, Absence: f.Absence()}
	default:
		return Observation{State: explain(s, f, algorithm, want), Digest: got}
	}
}

// explain looks for the ways in which a checkout changes a file that nobody has edited.
func explain(s *engine.Snapshot, f *engine.File, algorithm crypto.Hash, want string) State {
	if f.Size() > smallFile {
		return Differs
	}
	stream, err := f.Open()
	if err != nil {
		return Differs
	}
	defer stream.Close()
	data, _ := io.ReadAll(io.LimitReader(stream, smallFile)) // part of a file explains nothing, as is right
	if want == "" {
		return Differs
	}
	if len(data) < 1024 && !bytes.ContainsAny(data, "\n\x00") {
		if target := s.Beside(f, string(data)); target != nil {
			if got, err := target.Digest(algorithm); err == nil && got == want {
				return LinkAsText
			}
		}
	}
	unix := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if slices.ContainsFunc([][]byte{unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))}, func(variant []byte) bool {
		sum := algorithm.New()
		sum.Write(variant)
		return hex.EncodeToString(sum.Sum(nil)) == want
	}) {
		return LineEnds
	}
	return Differs
}

// Observe hashes the file of each entry, in parallel. The list must have no fault.
func (l *List) Observe(s *engine.Snapshot) []Observation {
	return iter.Map(l.Entries, func(e **Entry) Observation {
		return Observe(s, (*e).Path, algorithms[(*e).Hash.Algorithm], (*e).Hash.Digest)
	})
}

// Local reports whether any file of the list is in the tree. If none is, it describes downloads.
func (l *List) Local(s *engine.Snapshot) bool {
	return slices.ContainsFunc(l.Entries, func(e *Entry) bool { return e.Path != "" && e.Path != l.File.Path && s.File(e.Path) != nil })
}

// Padded returns the problem of the first name that would be a file's but for the blanks after it,
// or nil. Such a list would otherwise pass for one of downloads.
func (l *List) Padded(s *engine.Snapshot) *engine.Problem {
	for _, e := range l.Entries {
		if bare := strings.TrimRight(e.Path, " \t"); bare != e.Path && s.File(e.Path) == nil && s.File(bare) != nil {
			return &engine.Problem{Span: e.Name.Span, Message: "the line ends in blanks, which count as part of the name", Help: "remove them"}
		}
	}
	return nil
}
