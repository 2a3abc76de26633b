package bundler

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// NoChecksums is the setting, and the variable, with which Bundler compares no gem with its checksum.
const NoChecksums = "BUNDLE_DISABLE_CHECKSUM_VALIDATION"

var configParser = &engine.Parser[*tree.Node]{Limit: tree.YAMLLimit, Parse: tree.YAML}

// IsTrue reads a setting as Bundler does.
func IsTrue(value string) bool {
	return !slices.Contains([]string{"false", "f", "no", "n", "0", ""}, strings.ToLower(value))
}

// waivers reads the project's .bundle/config.
func waivers(s *engine.Snapshot, dir string) []model.Text {
	config, _ := configParser.Get(s, format.Listed(s, path.Join(dir, SettingsDir), Settings.Name))
	if setting := config.Get(NoChecksums); IsTrue(setting.Value()) {
		return []model.Text{setting.Key()}
	}
	return nil
}

// SettingsDir holds the settings, unless BUNDLE_APP_CONFIG names another directory.
const SettingsDir = ".bundle"

// Settings is Bundler's file of settings.
var Settings = locks.SettingsFile{Name: "config", Get: setting}

// setting returns the value that a .bundle/config gives a key such as BUNDLE_FROZEN, or "".
func setting(s *engine.Snapshot, f *engine.File, key string) string {
	config, _ := configParser.Get(s, f)
	return config.Get(key).Value()
}
