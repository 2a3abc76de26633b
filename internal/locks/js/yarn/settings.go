package yarn

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// Setting returns the value that a .yarnrc.yml gives a key, or "".
func Setting(s *engine.Snapshot, f *engine.File, key string) string {
	settings, _ := settingsParser.Get(s, f)
	return settings.Get(key).Value()
}

// InstallOption returns the value that a .yarnrc gives an option of Yarn 1's install, or "". A key
// with no dashes before it is a setting, and no option.
func InstallOption(s *engine.Snapshot, f *engine.File, name string) string {
	options := js.YarnrcFile(s, f)
	return cmp.Or(options.Get("--install."+name), options.Get("--*."+name), options.Get("--"+name))
}
