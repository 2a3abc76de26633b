// Package rewrite carries out changes to a repository's files, or shows them as a diff.
package rewrite

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Write replaces files below root, all of them or none. Each is written beside its place and
// then renamed, so that it is whole at every moment. It keeps modes and owners, writes through
// a link rather than over it, and refuses a file that has changed since it was read.
func Write(root *os.Root, rewrites ...engine.Rewrite) error {
	var ready []staged
	defer func() {
		for _, s := range ready {
			_ = root.Remove(s.temporary) // gone already, unless something failed
		}
	}()
	for _, rewrite := range rewrites {
		s, err := stage(root, rewrite)
		ready = append(ready, s)
		if err != nil {
			return fmt.Errorf("writing %s: %w", rewrite.Path, err)
		}
	}
	for _, s := range ready {
		if err := s.checkUnchanged(root); err != nil {
			return err
		}
	}
	for i, s := range ready {
		if err := root.Rename(s.temporary, s.target); err != nil {
			return errors.Join(fmt.Errorf("writing %s: %w", s.Path, err), undo(root, ready[:i]))
		}
	}
	return nil
}

// A staged rewrite has its new content on disk, under another name.
type staged struct {
	engine.Rewrite
	target, temporary string
}

func stage(root *os.Root, rewrite engine.Rewrite) (staged, error) {
	s := staged{Rewrite: rewrite, target: rewrite.Path}
	if rewrite.Old != nil {
		s.target = cmp.Or(rewrite.Old.Target(), rewrite.Path)
	}
	s.temporary = path.Join(path.Dir(s.target), ".lockcheck-"+rand.Text()+".tmp")
	if err := root.MkdirAll(path.Dir(s.target), 0o777); err != nil {
		return s, err
	}
	file, err := root.OpenFile(s.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return s, err
	}
	if old, statErr := root.Stat(s.target); statErr == nil {
		giveTo(file, old)
		err = file.Chmod(old.Mode().Perm())
	}
	_, writeErr := file.Write(rewrite.Data)
	return s, errors.Join(err, writeErr, file.Sync(), file.Close())
}

func (s staged) checkUnchanged(root *os.Root) error {
	changed := fmt.Errorf("%s has changed since it was read, so nothing was written; try again", s.Path)
	info, err := root.Lstat(s.target)
	switch {
	case s.Old == nil && errors.Is(err, fs.ErrNotExist):
		return nil
	case s.Old == nil, err != nil, !info.Mode().IsRegular():
		return changed
	}
	before, err := s.Old.Raw()
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	if now, err := root.ReadFile(s.target); err != nil || string(now) != before {
		return changed
	}
	return nil
}

// undo puts back the files that were replaced before a later one failed.
func undo(root *os.Root, done []staged) error {
	var errs []error
	for _, s := range done {
		if s.Old == nil {
			errs = append(errs, root.Remove(s.target))
			continue
		}
		before, _ := s.Old.Raw() // checkUnchanged has read it
		back, err := stage(root, engine.Rewrite{Path: s.Path, Old: s.Old, Data: []byte(before)})
		if err == nil {
			err = root.Rename(back.temporary, back.target)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// WriteNamed writes a file that the user named, wherever it is. A regular file is replaced in one
// step; anything else, such as /dev/stdout, is written to as it is.
func WriteNamed(name string, data []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() || strings.HasPrefix(name, "/dev/") {
		return os.WriteFile(name, data, 0o666)
	}
	dir, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	defer dir.Close()
	s, err := stage(dir, engine.Rewrite{Path: filepath.Base(name), Data: data})
	if err == nil {
		err = dir.Rename(s.temporary, s.target)
	}
	if err != nil {
		_ = dir.Remove(s.temporary) // it may never have been made
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return nil
}
