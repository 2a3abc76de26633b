package rewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// TakeTurn waits until no other lockcheck is between reading and writing a file below root. Call
// it before reading, and call done after writing.
//
// The lock is on a guard beside the file, since the file itself gets replaced. The operating
// system releases it, so a guard that a killed process leaves behind blocks nobody.
func TakeTurn(root *os.Root, name string) (done func(), err error) {
	guard := path.Join(path.Dir(name), "."+path.Base(name)+".lockcheck")
	for {
		held, err := lockGuard(root, guard)
		if err != nil {
			return nil, fmt.Errorf("locking %s: %w", name, err)
		}
		if held == nil {
			continue
		}
		return func() {
			// Unix must remove it while it is held. Windows cannot, and then removes it only if nobody waits.
			err := root.Remove(guard)
			_ = held.Close()
			if err != nil {
				_ = root.Remove(guard)
			}
		}, nil
	}
}

// lockGuard returns nil if the guard's last holder removed it in the meantime.
func lockGuard(root *os.Root, guard string) (*lockedfile.File, error) {
	if info, err := root.Lstat(guard); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is in the way", guard)
	}
	// It is made through the root, which lockedfile knows nothing of.
	made, err := root.OpenFile(guard, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	_ = made.Close() // nothing was written
	held, err := lockedfile.OpenFile(filepath.Join(root.Name(), filepath.FromSlash(guard)), os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	locked, err := held.Stat()
	if current, statErr := root.Lstat(guard); err != nil || statErr != nil || !os.SameFile(locked, current) {
		return nil, errors.Join(err, held.Close())
	}
	return held, nil
}
