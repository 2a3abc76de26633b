package js

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

var contentParser = &engine.Parser[string]{Parse: func(r *engine.Reading) (string, error) { return r.File.Raw() }}

// Patch returns the file and the bytes of a patch, whose path is relative to the lock. The file is
// nil if it is missing or cannot be read, and either is reported. Where its whole folder is missing,
// the checkout may be a partial one.
func Patch(s *engine.Snapshot, lock *model.Lock, name model.Text) (*engine.File, string) {
	f, at := s.Beside(lock.File, name.Value), path.Join(lock.File.Dir(), name.Value)
	switch {
	case f != nil, name.Value == "":
	case Inside(at) && !path.IsAbs(name.Value) && s.IsDir(path.Dir(at)):
		problem := engine.Problemf(name.Span, "the patch %s is not in the repository", at)
		problem.Help = "restore the file, or take the patch out and " + lock.RelockHelp()
		s.Reject(problem)
	default:
		Note(lock, model.Requirement{Name: name, Fit: model.Undecided})
	}
	content, ok := Content(s, f)
	if !ok {
		return nil, ""
	}
	return f, content
}

// Inside reports whether a clean, relative path stays within its directory and out of node_modules.
func Inside(name string) bool {
	return filepath.IsLocal(name) && !strings.Contains("/"+name, "/node_modules/")
}

// Content returns the bytes of a file, which may be nil, that a lock has a hash of.
func Content(s *engine.Snapshot, f *engine.File) (string, bool) { return contentParser.Get(s, f) }
