package uv

import (
	"cmp"
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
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

// nearestSettings returns the settings that uv finds from a directory.
func nearestSettings(s *engine.Snapshot, start string) *tree.Node {
	for dir := range format.Upward(start) {
		if settings := Settings(s, cmp.Or(s.File(path.Join(dir, SettingsName)), python.FileIn(s, dir))); settings != nil {
			return settings
		}
	}
	return nil
}
