package cargo

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// compareDependencies holds the dependencies of a local package against the edges of its entry.
func (d *drift) compareDependencies(m *manifest, pkg *model.Package, member bool) []model.Requirement {
	edges := map[string][]model.Edge{}
	for _, edge := range pkg.Edges {
		edges[crateOf(edge)] = append(edges[crateOf(edge)], edge)
	}
	var requirements []model.Requirement
	// used has the edges that a dependency accounts for, and explained the crates that have a finding.
	used, explained, complete := map[string]bool{}, map[string]bool{}, true
	shared := workspaceOf(d.s, m)
	for _, dep := range m.dependencies {
		dep = shared.resolve(dep)
		complete = complete && !dep.inherited
		needed := member || !dep.dev && (!dep.optional || d.active[feature{m.file.Dir(), "dep:" + dep.key.Value}])
		requirement := d.fit(dep, edges[dep.name], func(edge model.Edge) {
			used[edge.Name.Value] = used[edge.Name.Value] || needed || d.unknownFeatures
		})
		if !needed && (dep.dev || requirement.Fit != model.Met) {
			continue
		}
		if requirement.Fit == model.Absent && requirement.Message == "" && d.names[dep.name] {
			requirement.Fit, requirement.Wanted.Span = model.Unsatisfied, requirement.Name.Span
			requirement.Locked = model.Text{Value: "it only for other packages", Span: pkg.Name.Span}
		}
		explained[dep.name] = explained[dep.name] || requirement.Fit != model.Met
		d.enqueue(dep.dir, false)
		requirements = append(requirements, requirement)
	}
	for _, edge := range pkg.Edges {
		if name := crateOf(edge); complete && !used[edge.Name.Value] && !explained[name] && len(edge.Targets) == 1 {
			requirements = append(requirements, model.Requirement{Name: edge.Name.Slice(0, len(name)), Fit: model.Withdrawn})
		}
	}
	return requirements
}

func crateOf(edge model.Edge) string {
	name, _, _ := strings.Cut(edge.Name.Value, " ")
	return name
}

// fit judges a dependency by the edges to crates of its name, of which renames allow several.
// It calls accept with each that would do.
func (d *drift) fit(dep dependency, edges []model.Edge, accept func(model.Edge)) model.Requirement {
	requirement := dep.requirement()
	requirement.Fit = model.Absent
	if dep.inherited {
		requirement.Fit = model.Undecided // its workspace is outside the repository, or unreadable
	}
	for _, edge := range edges {
		judged := dep.requirement() // an edge without one target is at fault, and is reported
		if len(edge.Targets) == 1 {
			judged = d.fitTarget(dep, edge.Targets[0])
		}
		if judged.Fit == model.Met {
			accept(edge)
		}
		if requirement.Fit != model.Met {
			requirement = judged
		}
	}
	return requirement
}

func (d *drift) fitTarget(dep dependency, pkg *model.Package) model.Requirement {
	r := d.against(dep, pkg, d.gitSources[pkg], d.isPatched(dep) || dep.inherited)
	if pkg.Source.Kind != model.FromPath || dep.dir == "" {
		return r
	}
	m := manifestIn(d.s, dep.dir)
	switch {
	case m == nil:
		if missing, gone := d.missing(dep.dir, dep.path.Span); gone && !d.isMember[dep.dir] {
			return missing
		}
		return r
	case versionOf(d.s, m).Value != pkg.Version.Value:
		return dep.requirement() // that is reported once, in its own manifest
	case r.Fit == model.Unsatisfied:
		r.Help = "ask for a range that holds the version in " + m.file.Path + ", or change that version"
	}
	return r
}

// sameRegistry reports whether a release may be from the registry that a dependency names. One
// that the configuration lacks may be defined by the environment.
func (d *drift) sameRegistry(dep dependency, source model.Source) bool {
	index, configured := d.config.indexes[dep.registry]
	switch {
	case dep.registryName() == defaultRegistry:
		return source.Implied || !slices.ContainsFunc(d.config.registries, func(r model.Registry) bool { return sameIndex(r.URL.Value, source) })
	case configured:
		return sameIndex(index, source)
	}
	return !source.Implied
}
