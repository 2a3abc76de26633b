package bun

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// Settings is Bun's file of settings.
var Settings = locks.SettingsFile{Name: "bunfig.toml", Get: setting}

// setting returns the value that the [install] table of a bunfig.toml gives a key, or "".
func setting(s *engine.Snapshot, f *engine.File, key string) string {
	settings, _ := settingsParser.Get(s, f)
	return settings.Get("install", key).Value()
}
