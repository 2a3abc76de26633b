package bun

import "github.com/lockcheck/lockcheck/engine"

// Setting returns the value that the [install] table of a bunfig.toml gives a key, or "".
func Setting(s *engine.Snapshot, f *engine.File, key string) string {
	settings, _ := settingsParser.Get(s, f)
	return settings.Get("install", key).Value()
}
