// Package buildfile says what the reader of a kind of build file gives. The readers are the packages below it.
package buildfile

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
)

// A Format is one kind of build file. Its reader exports it, and inputs lists it.
type Format struct {
	Name string
	// Claims reports whether a path is one of its files by name alone. It may read others too, such as those that they include.
	Claims func(path string) bool
	// Exclusive says that the files that it claims are offered to no Recognize.
	Exclusive bool

	// Usage returns what its files use and build. It may be nil.
	Usage func(*engine.Snapshot) usage.Usage
	// Recognize takes the place of Usage where only the content tells its files from other YAML.
	Recognize func(s *engine.Snapshot, candidates []*engine.File) usage.Usage
	// Jobs returns the tasks that follow its commands. It is nil if it has none.
	Jobs func(*engine.Snapshot) []jobs.Task
}
