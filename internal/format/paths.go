package format

import (
	"iter"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Upward yields a directory of the repository and then each one above it, ending with ".".
func Upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != "."; {
			at = path.Dir(at)
		}
	}
}

// IsYAML reports whether a path has one of the extensions of YAML.
func IsYAML(name string) bool {
	return strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml")
}

// Listed returns the file of a name in a directory, or nil. One that git ignores is a person's own, and does not count.
func Listed(s *engine.Snapshot, dir, name string) *engine.File {
	if name = path.Join(dir, name); s.Listed(name) {
		return s.File(name)
	}
	return nil
}

// Nearest is like [Listed], but goes on to the directories above.
func Nearest(s *engine.Snapshot, start, name string) *engine.File {
	for dir := range Upward(start) {
		if f := Listed(s, dir, name); f != nil {
			return f
		}
	}
	return nil
}
