package uv

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// SettingsName is the name of the file that takes the place of [tool.uv].
const SettingsName = "uv.toml"

// Settings returns a uv.toml, or else the [tool.uv] table of a pyproject.toml. It is nil if there is none.
func Settings(s *engine.Snapshot, f *engine.File) *tree.Node {
	if f != nil && f.Name() == python.ProjectName {
		project, _ := python.Parser.Get(s, f)
		return project.Tool("uv")
	}
	settings, _ := settingsParser.Get(s, f)
	return settings
}
