// Package pub reads pubspec.lock and pubspec.yaml, the files of Dart and Flutter.
package pub

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName  = "pubspec.yaml"
	overridesName = "pubspec_overrides.yaml"
	create        = "dart pub get"
)

// Tool describes pub.
var Tool = locks.Tool{
	Name: "pub",
	Ecosystem: &locks.Ecosystem{
		Name: model.Pub, PublicHosts: []string{"pub.dev", "pub.dartlang.org"},
		Versions: version.Scheme{Compare: compare, Same: version.SemVer.Same, Key: version.SemVer.Key},
	},
	Manifests:    []string{manifestName},
	Locks:        []string{"pubspec.lock"},
	Create:       create,
	Enforce:      create + " --enforce-lockfile",
	CacheWords:   []string{"pub"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	m, err := manifestParser.Peek(f)
	return err == nil && len(m.dependencies)+len(m.dev)+len(m.workspace) == 0
}
