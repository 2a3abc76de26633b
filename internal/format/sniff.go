package format

import (
	"io"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// sniffed is how much of a large file is looked at to tell what it is.
const sniffed = 64 << 10

// Mentions reports whether a word comes in the first 64 KiB of a file, without reading more.
// It tells files apart that only their content can, such as the many kinds of YAML.
func Mentions(f *engine.File, word string) bool {
	if f.Size() <= sniffed {
		return strings.Contains(f.Text(), word)
	}
	r, err := f.Open()
	if err != nil {
		return false
	}
	defer r.Close()
	head, _ := io.ReadAll(io.LimitReader(r, sniffed)) // what could be read is enough for a guess
	return strings.Contains(engine.NewFile(f.Path, head).Text(), word)
}
