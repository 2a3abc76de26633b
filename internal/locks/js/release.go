package js

import (
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
)

// DeclaredMajor returns the major version of a package manager that the nearest package.json to
// name one asks for, or 0.
func DeclaredMajor(s *engine.Snapshot, start, tool string) int {
	for dir := range format.Upward(start) {
		m := ManifestIn(s, dir)
		if version, named := strings.CutPrefix(m.Setting("packageManager").Value(), tool+"@"); named {
			return Major(version)
		}
		for _, wanted := range m.Setting("devEngines", "packageManager").OneOrMany() {
			if wanted.Get("name").Value() == tool {
				return Major(wanted.Get("version").Value())
			}
		}
	}
	return 0
}

// Major returns the major version of a release, or of a range that keeps to one, and otherwise 0.
func Major(version string) int {
	first, _, _ := strings.Cut(strings.TrimLeft(version, "^~=v"), ".")
	major, err := strconv.Atoi(first)
	if err != nil || strings.Contains(version, "||") {
		return 0
	}
	return major
}
