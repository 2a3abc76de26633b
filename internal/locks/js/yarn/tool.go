package yarn

import (
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

// Tool describes Yarn.
var Tool = locks.Tool{
	Name:         "yarn",
	Ecosystem:    js.Ecosystem,
	Manifests:    []string{js.ManifestName},
	Locks:        []string{"yarn.lock"},
	Create:       js.Create("yarn"),
	Enforce:      "yarn install --frozen-lockfile",
	CacheWords:   []string{"yarn"},
	Load:         load,
	LoadManifest: js.LoadManifest,
	NeedsNothing: js.NeedsNothing,
	Prepare:      lockParser.Prepare,
}
