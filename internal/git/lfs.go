package git

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// An lfsStore finds the content that Git LFS has fetched, without running it.
type lfsStore struct{ dir func() (string, error) }

func newLFSStore(ctx context.Context, r *Repo) lfsStore {
	return lfsStore{sync.OnceValues(func() (string, error) {
		dir, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
		return filepath.Join(strings.TrimSuffix(dir, "\n"), "lfs", "objects"), err
	})}
}

// mayPoint reports whether a blob has the size of a pointer with no extensions.
func mayPoint(size int64) bool { return size >= 125 && size <= 145 }

// find returns the file that a pointer stands for, and its size. It returns "" for any other text,
// and for content that has not been fetched.
func (s lfsStore) find(pointer string) (name string, size int64) {
	var sum []byte
	if _, err := fmt.Sscanf(pointer, "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d", &sum, &size); err != nil || len(sum) != 32 {
		return "", 0
	}
	dir, err := s.dir()
	if err != nil {
		return "", 0
	}
	id := hex.EncodeToString(sum)
	name = filepath.Join(dir, id[:2], id[2:4], id)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return "", 0
	}
	return name, size
}
