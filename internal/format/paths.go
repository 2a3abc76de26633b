package format

import (
	"iter"
	"path"
	"strings"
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
