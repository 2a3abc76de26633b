package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// HasID reports whether some content of a given size is the blob with an id.
func HasID(content io.Reader, size int64, id string) (bool, error) {
	sum := sha1.New()
	if len(id) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)) == id, err
}

// An Index is what git noted of each file when it last hashed it. `git diff` would compare that with
// the disk itself, but may run the repository's filters to do so.
type Index struct {
	entries map[string]indexEntry
	written int64
}

type indexEntry struct{ id, details string }

// Index reads the index. Where git cannot say, it is empty.
func (r *Repo) Index(ctx context.Context) Index {
	name, _ := r.output(ctx, "rev-parse", "--git-path", "index")
	if name = strings.TrimSuffix(name, "\n"); !filepath.IsAbs(name) {
		name = filepath.Join(r.Dir, name)
	}
	info, err := os.Stat(name)
	if err != nil {
		return Index{}
	}
	listing, _ := r.output(ctx, "ls-files", "-z", "--stage", "--debug")
	index := Index{map[string]indexEntry{}, info.ModTime().UnixNano()}
	for listing != "" { // "MODE ID STAGE\tPATH\0", and then indented lines
		entry, rest, _ := strings.Cut(listing, "\x00")
		details, rest, _ := strings.Cut(rest, "\tflags: ")
		_, listing, _ = strings.Cut(rest, "\n")
		meta, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(meta); len(fields) == 3 {
			index.entries[path] = indexEntry{fields[1], details}
		}
	}
	return index
}

// ID returns the id that a file had when git hashed it, or "" if it may have changed since. Like git, it
// goes by size and time, and doubts a file that is no older than the index.
func (x Index) ID(name string, info engine.Info) string {
	e, seconds := x.entries[name], info.Modified/1e9
	if info.Modified < x.written && strings.HasSuffix(e.details, fmt.Sprint("  size: ", info.Size)) &&
		strings.Contains(e.details, fmt.Sprintf("  mtime: %d:%d\n", seconds, info.Modified%1e9)) {
		return e.id
	}
	return ""
}
