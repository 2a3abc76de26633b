package lock

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A release is what must keep its content from one revision of a lock to the next.
type release struct {
	ecosystem            model.Ecosystem
	name, version, build string
	// at is the commit of a repository that the version does not imply, or the address of an archive that has no version.
	at string
}

func releaseOf(lock *model.Lock, pkg *model.Package) release {
	r := release{cmp.Or(pkg.Ecosystem, lock.Ecosystem), pkg.Name.Value, pkg.Version.Value, pkg.Build, pkg.Source.Revision.Value}
	for r.ecosystem == model.PyPI && strings.HasSuffix(r.version, ".0") { // 1.0.0 is another spelling of 1
		r.version = strings.TrimSuffix(r.version, ".0")
	}
	if pkg.Source.Tagged {
		r.at = ""
	} else if r.at == "" && r.version == "" {
		r.at = pkg.Source.URL.Value
	}
	return r
}

// releases groups the remote entries of a lock.
func releases(lock *model.Lock) map[release][]*model.Package {
	grouped := make(map[release][]*model.Package, len(lock.Packages))
	for _, pkg := range lock.Packages {
		if pkg.Source.Kind != model.FromPath && pkg.Source.Kind != model.FromParent {
			r := releaseOf(lock, pkg)
			grouped[r] = append(grouped[r], pkg)
		}
	}
	return grouped
}

// predecessors pairs each lock with what it was at the base: the lock at the same path or, since
// it may have been renamed or moved, the only one of its format that has left its directory or
// had its name.
func predecessors(locks, base []*model.Lock) map[*model.Lock]*model.Lock {
	type place struct{ format, dir, name string }
	pairs, taken := map[*model.Lock]*model.Lock{}, map[*model.Lock]bool{}
	for _, placeOf := range []func(*model.Lock) place{
		func(l *model.Lock) place { return place{l.Format, l.File.Dir(), l.File.Name()} },
		func(l *model.Lock) place { return place{format: l.Format, dir: l.File.Dir()} },
		func(l *model.Lock) place { return place{format: l.Format, name: l.File.Name()} },
	} {
		unpaired := func(locks []*model.Lock) map[place][]*model.Lock {
			byPlace := map[place][]*model.Lock{}
			for _, lock := range locks {
				if !taken[lock] {
					byPlace[placeOf(lock)] = append(byPlace[placeOf(lock)], lock)
				}
			}
			return byPlace
		}
		before := unpaired(base)
		for at, now := range unpaired(locks) {
			if old := before[at]; len(now) == 1 && len(old) == 1 {
				pairs[now[0]], taken[now[0]], taken[old[0]] = old[0], true, true
			}
		}
	}
	return pairs
}
