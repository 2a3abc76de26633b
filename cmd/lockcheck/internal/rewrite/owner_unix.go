//go:build unix

package rewrite

import (
	"io/fs"
	"os"
	"syscall"
)

// giveTo gives a file the owner and group of another, as far as the user may: only root can give
// a file away, and others can only choose among their own groups.
func giveTo(file *os.File, model fs.FileInfo) {
	if owner, ok := model.Sys().(*syscall.Stat_t); ok && file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		_ = file.Chown(-1, int(owner.Gid))
	}
}
