// Package cocoapods reads Podfile.lock and Podfile.
package cocoapods

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	podfileName = "Podfile"
	create      = "pod install"
)

// Tool describes CocoaPods.
var Tool = locks.Tool{
	Name:         "cocoapods",
	Ecosystem:    &locks.Ecosystem{Name: model.CocoaPods, Versions: version.RubyGems, PublicHosts: []string{"cdn.cocoapods.org"}},
	Manifests:    []string{podfileName},
	Locks:        []string{"Podfile.lock"},
	Create:       create,
	Enforce:      "pod install --deployment",
	CacheWords:   []string{"pods", "cocoapods"},
	Load:         load,
	LoadManifest: loadManifest,
}
