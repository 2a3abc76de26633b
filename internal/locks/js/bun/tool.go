package bun

import (
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const (
	lockName   = "bun.lock"
	binaryName = "bun.lockb"
)

// Tool describes Bun.
var Tool = locks.Tool{
	Name:         "bun",
	Ecosystem:    js.Ecosystem,
	Manifests:    []string{js.ManifestName},
	Locks:        []string{lockName, binaryName},
	Create:       js.Create("bun"),
	Enforce:      "bun ci",
	CacheWords:   []string{"bun"},
	Load:         load,
	LoadManifest: js.LoadManifest,
	NeedsNothing: js.NeedsNothing,
}
