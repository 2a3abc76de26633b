// Package bazel reads MODULE.bazel.lock, and the modules that MODULE.bazel asks a registry for.
package bazel

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName = "MODULE.bazel"
	relock       = "bazel mod deps --lockfile_mode=update"
)

// Tool describes Bazel's modules.
var Tool = locks.Tool{
	Name:         "bazel",
	Ecosystem:    &locks.Ecosystem{Name: model.Bazel, Versions: version.SemVer, PublicHosts: []string{"bcr.bazel.build"}},
	Manifests:    []string{manifestName},
	Locks:        []string{manifestName + ".lock"},
	Create:       relock,
	Load:         load,
	LoadManifest: loadManifest,
}
