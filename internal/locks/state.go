package locks

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
)

// Hashless reports whether none of some packages is pinned by a hash.
func Hashless(packages []*model.Package) bool {
	return !slices.ContainsFunc(packages, func(pkg *model.Package) bool { return pkg.Pin() == model.PinnedByHash })
}

// Met reports whether the lock meets every requirement of some manifests.
func Met(manifests ...*model.Manifest) bool {
	return !slices.ContainsFunc(manifests, func(m *model.Manifest) bool {
		return slices.ContainsFunc(m.Requirements, func(r model.Requirement) bool { return r.Fit != model.Met })
	})
}
