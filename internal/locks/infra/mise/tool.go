// Package mise reads mise.lock and the configuration files that ask for its tools.
package mise

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	lockName = "mise.lock"
	create   = "mise lock"
)

// Tool describes mise. A star stands for an environment, or for any file of conf.d.
var Tool = locks.Tool{
	Name:      "mise",
	Ecosystem: &locks.Ecosystem{Name: model.Mise, Versions: version.SemVer},
	Manifests: []string{
		"mise.toml", ".mise.toml", "mise.*.toml", ".mise.*.toml", "mise/config.toml", ".mise/config.toml",
		"mise/config.*.toml", ".mise/config.*.toml", "mise/conf.d/*.toml", ".mise/conf.d/*.toml",
	},
	Locks:        []string{lockName},
	OtherLocks:   []string{"mise.*.lock"},
	Create:       create,
	Enforce:      "mise install --locked",
	CacheWords:   []string{"mise"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	c, err := configParser.Peek(f)
	return err == nil && len(c.requests) == 0
}

// Locking says whether a configuration, which may be nil, enforces the lock, and whether it switches the lock off.
func Locking(s *engine.Snapshot, f *engine.File) (locked, lockless bool) {
	c, ok := configParser.Get(s, f)
	return ok && c.locked, ok && c.lockless
}
