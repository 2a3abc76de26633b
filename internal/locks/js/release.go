package js

import (
	"path"
	"strconv"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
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

// DeclaredTool returns the package manager that the nearest package.json to name one asks for.
func DeclaredTool(s *engine.Snapshot, start string) model.Text {
	for dir := range format.Upward(start) {
		if !s.Listed(path.Join(dir, ManifestName)) {
			continue
		}
		if tool := ManifestIn(s, dir).tool(); tool != nil {
			return tool.Name
		}
	}
	return model.Text{}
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
