package js

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A Record is a lock's memory of one dependency of a project.
type Record struct {
	Dependency
	// Reference is the "catalog:" that stands in the lock, if Spec is from a catalog.
	Reference model.Text
	// Target is nil where the edge dangles, which is reported as such.
	Target *model.Package
}

// Unrecorded returns the record for a dependency that the lock does not know of, but has a package for.
func Unrecorded(d Dependency, target *model.Package) Record {
	d.Spec = model.Text{Value: "a manifest without it"}
	return Record{Dependency: d, Target: target}
}

// A Drift compares what a project asks for with what its lock has.
type Drift struct {
	Lock     *model.Lock
	Manifest *Manifest
	// Wanted is the manifest's dependencies, after whatever the tool rewrites.
	Wanted  []Dependency
	Records []Record
	// Find returns what the lock would install for a dependency that it has no record of. It may be nil.
	Find func(Dependency) Record
	// Order has the sections, first the one that the tool follows for a name that is in several.
	// Without it, the first in Wanted counts.
	Order []Section
	// Catalogs is nil if references to them cannot be followed.
	Catalogs Catalogs
	// Members has the manifests of the workspace by their folders.
	Members map[string]*Manifest
	// Overridden reports whether any version will do for a dependency. It may be nil.
	Overridden func(*Manifest, Dependency) bool
	// LocksPeers says that the tool surely installs the project's peers.
	LocksPeers bool
	// Soft says that a difference need not stop an install, or that code may have rewritten the manifest.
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
	installed, contested := d.sections()
	result := d.Manifest.model()
	result.Requirements = make([]model.Requirement, 0, len(d.Wanted))
	reported := map[string]bool{}
	for _, wanted := range d.Wanted {
		name, expanded := wanted.Name.Value, d.Catalogs.Expand(wanted)
		r := expanded.requirement()
		switch own := records[slot{name, wanted.Section}]; {
		case installed[name] == wanted.Section:
			r = d.fit(wanted, cmp.Or(own, records[slot{name, AnySection}]), contested[name])
		case own != nil && !sameSpec(own.Spec.Value, expanded.Spec.Value) && !reported[name]:
			r.Fit, r.Recorded = model.Restated, own.Spec
		}
		if r.Fit != model.Met {
			reported[name] = true
		}
		r.Soft = r.Soft || d.Soft || wanted.Section == Peer && (wanted.Optional || !d.LocksPeers)
		result.Requirements = append(result.Requirements, r)
	}
	for i, record := range d.Records {
		if _, asked := installed[record.Name.Value]; !asked && records[slot{record.Name.Value, AnySection}] == &d.Records[i] {
			result.Requirements = append(result.Requirements, model.Requirement{Name: record.Name, Fit: model.Withdrawn})
		}
	}
	return result
}

// sections returns the section that the tool follows for each name. It may rightly lock another
// version for a contested one: a peer, or a name in two sections.
func (d Drift) sections() (installed map[string]Section, contested map[string]bool) {
	installed, contested = make(map[string]Section, len(d.Wanted)), map[string]bool{}
	for _, wanted := range d.Wanted {
		name := wanted.Name.Value
		first, seen := installed[name]
		if seen && wanted.Section != Peer || !seen && wanted.Section == Peer {
			contested[name] = true
		}
		if !seen || slices.Index(d.Order, wanted.Section) < slices.Index(d.Order, first) {
			installed[name] = wanted.Section
		}
	}
	return installed, contested
}

// Note adds to the lock's first manifest, which is the root's, requirements of the workspace as a whole.
func Note(lock *model.Lock, requirements ...model.Requirement) {
	if len(lock.Manifests) > 0 {
		lock.Manifests[0].Requirements = append(lock.Manifests[0].Requirements, requirements...)
	}
}

// Unlocked returns the manifest of a member that the lock does not know at all.
func Unlocked(m *Manifest) *model.Manifest {
	wanted := Without(m.Dependencies, Peer)
	result := Drift{Manifest: m, Wanted: wanted}.Compare()
	if len(wanted) == 0 {
		result.Requirements = []model.Requirement{m.Unknown()}
	}
	return result
}

// Unknown returns the requirement for a project that the lock does not have under its name.
func (m *Manifest) Unknown() model.Requirement {
	name := model.Text{Value: cmp.Or(m.Name.Value, m.File.Dir()), Span: m.Name.Span.Or(m.File.Whole())}
	return model.Requirement{Name: name, Fit: model.Absent}
}

// Without returns the dependencies that are in none of some sections.
func Without(all []Dependency, sections ...Section) []Dependency {
	return slices.DeleteFunc(slices.Clone(all), func(d Dependency) bool { return slices.Contains(sections, d.Section) })
}

// Advise gives every requirement of a manifest the same help.
func Advise(m *model.Manifest, help string) {
	for i := range m.Requirements {
		m.Requirements[i].Help = help
	}
}
