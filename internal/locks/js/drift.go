package js

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A Record is a lock's memory of one dependency of a project.
type Record struct {
	Dependency
	// Target is nil for a link, and where the edge dangles, which is reported as such.
	Target *model.Package
}

// Unrecorded returns the record for a dependency that the lock does not know of, but has a package for.
func Unrecorded(d Dependency, target *model.Package) Record {
	d.Spec = model.Text{Value: "a manifest without it"}
	return Record{Dependency: d, Target: target}
}

// A Drift compares what a project asks for with what its lock has.
type Drift struct {
	Manifest *Manifest
	// Wanted is the manifest's dependencies, after whatever the tool rewrites.
	Wanted  []Dependency
	Records []Record
	// Find returns what the lock would install for a dependency that it has no record of. It may be nil.
	Find func(Dependency) Record
	// Overridden has the names for which any version will do.
	Overridden map[string]bool
	// Soft says that code may have rewritten the manifest before it was locked.
	Soft bool
}

type slot struct {
	name    string
	section Section
}

// Compare returns the manifest with the fit of each requirement.
func (d Drift) Compare() *model.Manifest {
	records := make(map[slot]*Record, 2*len(d.Records))
	for i, record := range slices.Backward(d.Records) {
		records[slot{record.Name.Value, record.Section}] = &d.Records[i]
		records[slot{record.Name.Value, AnySection}] = &d.Records[i]
	}
	// A name may be in several sections, of which tools record all or only the one that they install.
	installed, contested := make(map[string]Section, len(d.Wanted)), map[string]bool{}
	for _, wanted := range d.Wanted {
		name := wanted.Name.Value
		first, seen := installed[name]
		if seen && wanted.Section != Peer || !seen && wanted.Section == Peer {
			contested[name] = true
		}
		if !seen || wanted.Section != Peer && records[slot{name, first}] == nil && records[slot{name, wanted.Section}] != nil {
			installed[name] = wanted.Section
		}
	}
	result := d.Manifest.model()
	result.Requirements = make([]model.Requirement, 0, len(d.Wanted))
	reported := map[string]bool{}
	for _, wanted := range d.Wanted {
		name, r := wanted.Name.Value, wanted.requirement()
		switch own := records[slot{name, wanted.Section}]; {
		case installed[name] == wanted.Section:
			r = d.fit(wanted, cmp.Or(own, records[slot{name, AnySection}]), contested[name])
		case own != nil && !SameSpec(own.Spec.Value, wanted.Spec.Value) && !reported[name]:
			r.Fit, r.Recorded = model.Restated, own.Spec
		}
		if r.Fit != model.Met {
			reported[name] = true
		}
		r.Soft = r.Soft || d.Soft || wanted.Section == Peer
		result.Requirements = append(result.Requirements, r)
	}
	for i, record := range d.Records {
		if _, asked := installed[record.Name.Value]; !asked && records[slot{record.Name.Value, AnySection}] == &d.Records[i] {
			result.Requirements = append(result.Requirements, model.Requirement{Name: record.Name, Fit: model.Withdrawn})
		}
	}
	return result
}

// fit judges one dependency. A tool may rightly lock another version for a contested one: a peer,
// or a name in two sections.
func (d Drift) fit(wanted Dependency, record *Record, contested bool) model.Requirement {
	r := wanted.requirement()
	if record == nil && d.Find != nil {
		if found := d.Find(wanted); found.Target != nil {
			record = &found
		}
	}
	if record == nil {
		r.Fit, r.Soft = model.Absent, wanted.Optional
		return r
	}
	r.Recorded = record.Spec
	same := SameSpec(record.Spec.Value, wanted.Spec.Value)
	if target := record.Target; target != nil {
		r.Locked = describe(target, wanted)
		exempt := d.Overridden[wanted.Name.Value] || same && contested
		if !exempt && !ParseSpec(wanted.Spec.Value).Accepts(wanted.Name.Value, target) {
			r.Fit, r.Soft = model.Unsatisfied, target.Source.Kind == model.FromPath // a link has whatever version is checked out
			return r
		}
	}
	switch {
	case !same:
		r.Fit = model.Restated
	case record.Section != wanted.Section && record.Section != AnySection && wanted.Section != Peer:
		r.Fit = model.Restated
		r.Wanted.Value += " in " + wanted.Section.String()
		r.Recorded.Value = record.Section.String()
	}
	return r
}

// describe says what is locked, in the terms in which it was asked for.
func describe(pkg *model.Package, wanted Dependency) model.Text {
	text := model.Text{Value: pkg.Version.Value, Span: pkg.Version.Span.Or(pkg.Name.Span)}
	switch source := pkg.Source; {
	case source.Kind == model.FromVCS:
		text.Value = source.URL.Value + "#" + source.Revision.Value
	case source.Kind == model.FromURL:
		text.Value = source.URL.Value
	case pkg.Name.Value != wanted.Name.Value:
		text.Value = pkg.String()
	}
	return text
}

// Unlocked returns the manifest of a member that the lock does not know at all.
func Unlocked(m *Manifest) *model.Manifest {
	wanted := slices.DeleteFunc(slices.Clone(m.Dependencies), func(d Dependency) bool { return d.Section == Peer })
	result := Drift{Manifest: m, Wanted: wanted}.Compare()
	if len(wanted) == 0 && m.Name.Value != "" {
		result.Requirements = []model.Requirement{{Name: m.Name, Fit: model.Absent}}
	}
	return result
}

// Depart notes a member that only the lock still has, if its directory is gone: an empty one may be
// a submodule. The note goes to the lock's first manifest, which is the root's.
func Depart(s *engine.Snapshot, lock *model.Lock, dir model.Text) {
	if at := path.Join(lock.File.Dir(), dir.Value); len(lock.Manifests) > 0 && filepath.IsLocal(at) && !s.IsDir(at) {
		root := lock.Manifests[0]
		root.Requirements = append(root.Requirements, model.Requirement{Name: dir, Fit: model.Withdrawn})
	}
}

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
