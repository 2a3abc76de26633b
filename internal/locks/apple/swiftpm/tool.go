// Package swiftpm reads Package.resolved and Package.swift.
package swiftpm

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName = "Package.swift"
	// variantNames are those of the manifests for particular releases of Swift.
	variantNames = "Package@swift-*.swift"
	lockName     = "Package.resolved"
	create       = "swift package resolve"

	// InWorkspace is where the lock lies in an Xcode workspace.
	InWorkspace = "xcshareddata/swiftpm/" + lockName
	// InProject is where it lies in an Xcode project.
	InProject = "project.xcworkspace/" + InWorkspace
)

// Tool describes the Swift Package Manager.
var Tool = locks.Tool{
	Name:         "swiftpm",
	Ecosystem:    &locks.Ecosystem{Name: model.Swift, Versions: version.SemVer},
	Manifests:    []string{manifestName},
	Locks:        []string{lockName},
	Create:       create,
	Enforce:      "swift build --force-resolved-versions",
	CacheWords:   []string{"swiftpm", "sourcepackages"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

// IsManifest reports whether a path is that of a Package.swift, or of one for a particular release of Swift.
func IsManifest(name string) bool {
	return strings.HasSuffix(name, ".swift") && (path.Base(name) == manifestName || strings.HasPrefix(path.Base(name), "Package@swift-"))
}

// needsNothing reports whether a manifest names no package. A local one may need others.
func needsNothing(f *engine.File) bool {
	m, err := manifestParser.Peek(f)
	return err == nil && len(m.dependencies) == 0
}

// identityOf returns the name by which SwiftPM knows the package at an address or path.
func identityOf(location string) string {
	location = strings.TrimRight(location, "/")
	return strings.TrimSuffix(strings.ToLower(location[strings.LastIndexAny(location, "/:")+1:]), ".git")
}
