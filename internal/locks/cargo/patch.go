package cargo

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// isPatched reports whether a patch stands in for the source that a dependency names.
func (d *drift) isPatched(dep dependency) bool {
	return slices.ContainsFunc(d.patches[dep.name], func(patch dependency) bool {
		switch {
		case dep.git.Value != "":
			return format.BareAddress(dep.git.Value) == format.BareAddress(patch.replaces)
		case strings.Contains(patch.replaces, "://"):
			return true
		}
		return patch.replaces == dep.registryName()
	})
}

// comparePatches holds each patch against the lock, which has it as a package or lists it as unused.
func (d *drift) comparePatches(patches []dependency, unused []entry) []model.Requirement {
	candidates := map[string][]*entry{}
	for _, list := range [][]entry{d.entries, unused} {
		for i := range list {
			if name := list[i].Name.Value; d.patches[name] != nil {
				candidates[name] = append(candidates[name], &list[i])
			}
		}
	}
	var requirements []model.Requirement
	for _, patch := range patches {
		if !slices.ContainsFunc(candidates[patch.name], func(e *entry) bool { return d.isLockedAs(patch, e, unused) }) && !d.isShadowed(patch) {
			r := patch.requirement()
			r.Fit, r.Message = model.Absent, patch.name+" is patched, but "+d.lock.File.Path+" was made without that patch"
			requirements = append(requirements, r)
		}
	}
	if d.config.partial {
		return requirements
	}
	for _, e := range slices.Concat(unused, d.patchedIn()) {
		if d.patches[e.Name.Value] == nil {
			requirements = append(requirements, model.Requirement{
				Name: e.Name, Fit: model.Withdrawn, Message: "the lock was made with a patch for " + e.Name.Value + ", which the project does not have",
			})
		}
	}
	return requirements
}

func (d *drift) isLockedAs(patch dependency, e *entry, unused []entry) bool {
	if d.against(patch, &e.Package, e.source, false).Fit == model.Unsatisfied {
		return false
	}
	// The version of a patch in use is compared with its own manifest.
	m := manifestIn(d.s, patch.dir)
	if patch.dir == "" || m == nil || !slices.ContainsFunc(unused, func(u entry) bool { return u.Name.Span == e.Name.Span }) {
		return true
	}
	version := versionOf(d.s, m).Value
	return version == "" || version == e.Version.Value
}

// isShadowed reports whether a patch gives way to an earlier one of its name, as a manifest's does to the configuration's.
func (d *drift) isShadowed(patch dependency) bool {
	i := slices.IndexFunc(d.patches[patch.name], func(other dependency) bool {
		return other.key.Value == patch.key.Value && other.replaces == patch.replaces
	})
	return d.patches[patch.name][i].key.Span != patch.key.Span
}

// patchedIn returns the entries from a repository that a release depends on, which only a patch brings about.
func (d *drift) patchedIn() []entry {
	var found []entry
	seen := map[*model.Package]bool{}
	for _, pkg := range d.lock.Packages {
		for _, edge := range pkg.Edges {
			if pkg.Source.Kind != model.FromRegistry || len(edge.Targets) != 1 {
				continue
			}
			if target := edge.Targets[0]; target.Source.Kind == model.FromVCS && target.Name.Value != pkg.Name.Value && !seen[target] {
				found, seen[target] = append(found, entry{Package: *target}), true
			}
		}
	}
	return found
}
