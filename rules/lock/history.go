package lock

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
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
	r.version = tools.Ecosystem(r.ecosystem).Versions.Key(r.version)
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

// sameVersion reports whether two entries differ at most in how they spell their version.
func sameVersion(lock *model.Lock, a, b *model.Package) bool {
	return tools.Ecosystem(cmp.Or(a.Ecosystem, lock.Ecosystem)).Versions.Same(a.Version.Value, b.Version.Value)
}

// sharedHash returns a hash of a registry's release that another has too.
func sharedHash(old, pkg *model.Package) (model.Hash, bool) {
	if old.Source.Kind != model.FromRegistry || pkg.Source.Kind != model.FromRegistry || old.Version.Value == "" {
		return model.Hash{}, false
	}
	earlier := map[string]bool{}
	for hash := range old.Hashes() {
		earlier[hash.Digest] = hash.Fault == ""
	}
	for _, artifact := range pkg.Artifacts {
		if i := slices.IndexFunc(artifact.Hashes, func(h model.Hash) bool { return earlier[h.Digest] }); i >= 0 && !artifact.Unversioned {
			return artifact.Hashes[i], true
		}
	}
	return model.Hash{}, false
}
