package format

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// These stand for working directories that the repository does not give.
const (
	// CallerDir is that of a script whose caller is not known.
	CallerDir = "/current-directory"
	// ImageDir is that of a base image.
	ImageDir = "/image-directory"
)

// Under returns the sorted paths of the files below a directory, without a look at any other.
func Under(s *engine.Snapshot, dir string) []string {
	paths := s.Paths()
	if dir == "." {
		return paths
	}
	start, _ := slices.BinarySearch(paths, dir+"/")
	end, _ := slices.BinarySearch(paths, dir+"0") // the character after the slash
	return paths[start:end]
}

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
