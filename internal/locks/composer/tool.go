package composer

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName = "composer.json"
	create       = "composer update --no-install"
)

// Tool describes Composer.
var Tool = locks.Tool{
	Name:         "composer",
	Ecosystem:    &locks.Ecosystem{Name: model.Composer, Versions: version.SemVer},
	Manifests:    []string{manifestName},
	Locks:        []string{"composer.lock"},
	Create:       create,
	Enforce:      "composer install",
	CacheWords:   []string{"composer"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	m, err := manifestParser.Peek(f)
	return err == nil && len(m.require)+len(m.requireDev) == 0 && !m.merged
}
