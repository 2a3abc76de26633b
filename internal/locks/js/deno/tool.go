// Package deno reads deno.lock with the deno.json and package.json files of its workspace.
package deno

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	lockName = "deno.lock"
	create   = "deno install"
	// relock also works where the configuration freezes the lock.
	relock = create + " --frozen=false"
)

var configNames = []string{"deno.json", "deno.jsonc"}

// Tool describes Deno. Its ecosystem has the packages of JSR and the modules at URLs; those of npm keep their own.
var Tool = locks.Tool{
	Name:         "deno",
	Ecosystem:    &locks.Ecosystem{Name: model.Deno, Versions: version.SemVer, PublicHosts: []string{"jsr.io"}},
	Manifests:    configNames,
	Locks:        []string{lockName},
	Create:       create,
	Enforce:      create + " --frozen",
	CacheWords:   []string{"deno"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	if f.Name() == js.ManifestName {
		return js.NeedsNothing(f)
	}
	c, err := configParser.Peek(f)
	return err == nil && len(c.imports)+len(c.members) == 0 && c.importMap.Value == ""
}

// Locking says whether a configuration, which may be nil, freezes the lock, and whether it does without deno.lock.
func Locking(s *engine.Snapshot, f *engine.File) (frozen, lockless bool) {
	if f == nil || f.Name() == js.ManifestName {
		return false, false
	}
	c, ok := configParser.Get(s, f)
	return ok && c.frozen, ok && c.lockless
}
