package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

func (r *reader) lockAt(name string) *model.Lock {
	return locks.At(r.locks, name)
}

// covers reports whether the lock of a workspace serves a manifest below it. One that cannot be read may.
func (r *reader) covers(name, manifest string) bool {
	lock := r.lockAt(name)
	return lock == nil || len(lock.Manifests) == 0 ||
		slices.ContainsFunc(lock.Manifests, func(m *model.Manifest) bool { return m.File.Path == manifest })
}

// provides returns the names of a lock's packages and of their commands.
func (r *reader) provides(lock *model.Lock) map[string]bool {
	if r.provided[lock] == nil && lock != nil {
		names := make(map[string]bool, 2*len(lock.Packages))
		for _, pkg := range lock.Packages {
			names[pkg.Name.Value], names[pkg.Name.Value+"@"+pkg.Version.Value] = true, true
			for _, binary := range pkg.Binaries {
				names[binary] = true
			}
		}
		r.provided[lock] = names
	}
	return r.provided[lock]
}

// holding returns the shallowest lock within the command's reach that has all of some packages, with hashes, or nil.
func (c *call) holding(ecosystem model.Ecosystem, names []string) *model.Lock {
	var best *model.Lock
	for _, lock := range c.locks {
		if lock.Ecosystem != ecosystem || lock.Hashless || !c.serves(lock) || best != nil && strings.Count(lock.File.Path, "/") >= strings.Count(best.File.Path, "/") {
			continue
		}
		if provided := c.provides(lock); !slices.ContainsFunc(names, func(name string) bool { return !provided[name] }) {
			best = lock
		}
	}
	return best
}

// underPolicy reports whether a lock policy names any lock.
func (r *reader) underPolicy() bool {
	return slices.ContainsFunc(r.locks, func(l *model.Lock) bool { return l.Mandate != nil })
}
