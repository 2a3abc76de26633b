package bundler

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	// GemfileName is the usual name of a manifest.
	GemfileName = "Gemfile"
	// GemsName is the other, which Bundler prefers.
	GemsName = "gems.rb"

	gemsLockName = "gems.locked"
	create       = "bundle lock"
)

// Tool describes Bundler.
var Tool = locks.Tool{
	Name: "bundler",
	Ecosystem: &locks.Ecosystem{
		Name: model.RubyGems, Versions: version.RubyGems,
		ReleasePaths: func(name, version string) []string {
			return []string{"/gems/" + name + "-" + version + ".gem"}
		},
	},
	Manifests:    []string{GemfileName, GemsName},
	Locks:        []string{LockOf(GemfileName), LockOf(GemsName)},
	OtherLocks:   []string{"Gemfile*.lock", "*.gemfile.lock"},
	Create:       create + " --add-checksums",
	Enforce:      "BUNDLE_FROZEN=true bundle install",
	CacheWords:   []string{"bundle"},
	Load:         load,
	LoadManifest: loadManifest,
}

// LockOf returns the name of a manifest's lock.
func LockOf(manifest string) string {
	if manifest == GemsName {
		return gemsLockName
	}
	return manifest + ".lock"
}

func manifestOf(lock string) string {
	if lock == gemsLockName {
		return GemsName
	}
	return strings.TrimSuffix(lock, ".lock")
}
