package model

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Checkout is where commands see the repository, unless their job puts it elsewhere.
const Checkout = "/repository"

// maxMounts bounds the search for one path.
const maxMounts = 1000

// A Mount says what lies at a path that commands see, as after a checkout or a COPY.
type Mount struct {
	At string
	// Source is a file or directory of the repository. It is empty for content from elsewhere.
	Source string
	// Replaces says that nothing of the earlier mounts is left at this path.
	Replaces bool
	Earlier  *Mount
}

// Presence says whether the repository has a file that a command names.
type Presence int

// The answers.
const (
	// Elsewhere means that the path does not lead into the repository, or may not.
	Elsewhere Presence = iota
	// Missing means that it leads to a place in the repository where there is nothing.
	Missing
	Present
)

// Join returns the path that name means in a directory. A variable at its start may hold anything,
// so it is taken for an absolute path.
func Join(dir, name string) string {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "$") {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// Within returns the rest of a path below a directory, and whether it is that directory or in it.
func Within(name, dir string) (string, bool) {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	return strings.TrimPrefix(rest, "/"), ok && (rest == "" || rest[0] == '/')
}

// Abs returns the path that an argument of the command means.
func (c *Command) Abs(name string) string { return Join(c.Dir, name) }

// Locate returns the file or directory of the repository that an argument of the command names.
func (c *Command) Locate(s *engine.Snapshot, name string) (string, Presence) {
	return c.Mounts.Locate(s, c.Abs(name))
}

// Locate returns the file or directory of the repository that lies at an absolute path.
func (m *Mount) Locate(s *engine.Snapshot, abs string) (string, Presence) {
	missing, foreign := "", false
	for n := 0; m != nil; m, n = m.Earlier, n+1 {
		if n == maxMounts {
			return "", Elsewhere
		}
		rest, ok := Within(abs, m.At)
		if !ok {
			continue
		}
		switch name := path.Join(m.Source, rest); {
		case m.Source == "" || strings.Contains(rest, "$"):
			foreign = true
		case s.Holds(name):
			return name, Present
		case behindLink(s, name):
			if s.File(name) != nil {
				return name, Present
			}
			foreign = true
		case missing == "":
			missing = name
		}
		if m.Replaces {
			break
		}
	}
	if foreign || missing == "" {
		return missing, Elsewhere
	}
	return missing, Missing
}

// behindLink reports whether a directory above the path is a symbolic link or a submodule.
func behindLink(s *engine.Snapshot, name string) bool {
	for i := range len(name) {
		if name[i] == '/' && s.Listed(name[:i]) {
			return true
		}
	}
	return false
}
