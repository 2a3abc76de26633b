package js

import "github.com/lockcheck/lockcheck/engine/model"

// Edge returns the edge for a dependency on target, which may be nil. If checked, an entry that is
// not what was asked for counts as none.
func Edge(d Dependency, target *model.Package, kind model.EdgeKind, checked bool) model.Edge {
	edge := model.Edge{Name: d.Name, Kind: kind}
	switch {
	case target == nil:
	case checked && kind != model.MayDangle && !acceptsBelow(d, target):
		return Refuse(d, target)
	default:
		edge.Targets = []*model.Package{target}
	}
	return edge
}

// Refuse returns the edge for a dependency whose entry is not what it asks for.
func Refuse(d Dependency, entry *model.Package) model.Edge {
	d.Name.Value += "@" + d.Spec.Value
	return model.Edge{Name: d.Name, Refused: entry}
}

// acceptsBelow checks only the version of a release. Deep in a tree, tools let an alias, a fork or
// a link that the project chose stand in for the package of that name.
func acceptsBelow(d Dependency, target *model.Package) bool {
	spec := ParseSpec(d.Spec.Value)
	return spec.Kind != Release || target.Source.Kind != model.FromRegistry || Satisfies(target.Version.Value, spec.Value)
}
