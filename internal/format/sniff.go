package format

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// sniffed is how much of a large file is looked at to tell what it is.
const sniffed = 64 << 10

// Mentions reports whether a word comes in the first 64 KiB of a file, without reading more.
// It tells files apart that only their content can, such as the many kinds of YAML.
func Mentions(s *engine.Snapshot, f *engine.File, word string) bool {
	text, err := head(f)
	if err != nil {
		Unseen(s, f, err)
	}
	return strings.Contains(text, word)
}

func head(f *engine.File) (string, error) {
	if absence := f.Absence(); absence != nil {
		return "", absence
	}
	return f.Opening(sniffed)
}

// Unseen records a doubt about a file that only its content could tell apart, and that cannot be
// read. A link that dangles has no content to miss.
func Unseen(s *engine.Snapshot, f *engine.File, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // the finding has the path, and this one may be absolute
	}
	if absence := f.Absence(); absence != nil {
		s.Reject(engine.AsProblem(f, absence))
	} else if !errors.Is(err, engine.ErrDangling) {
		s.Reject(engine.Doubt(f, fmt.Errorf("the file may hold something to check, but cannot be read: %w", err)))
	}
}
