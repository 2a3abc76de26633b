package yarn

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// Settings is the file of Yarn 2 and later.
var Settings = locks.SettingsFile{Name: ".yarnrc.yml", Get: setting}

// setting returns the value that a .yarnrc.yml gives a key, or "".
func setting(s *engine.Snapshot, f *engine.File, key string) string {
	settings, _ := settingsParser.Get(s, f)
	return settings.Get(key).Value()
}

// InstallOptions is the file of Yarn 1.
var InstallOptions = locks.SettingsFile{Name: js.YarnrcName, Get: installOption}

// installOption returns the value that a .yarnrc gives an option of Yarn 1's install, or "". A key
// with no dashes before it is a setting, and no option.
func installOption(s *engine.Snapshot, f *engine.File, name string) string {
	options := js.YarnrcFile(s, f)
	return cmp.Or(options.Get("--install."+name), options.Get("--*."+name), options.Get("--"+name))
}
