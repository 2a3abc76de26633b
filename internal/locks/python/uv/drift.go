package uv

import (
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep440"
)

// A drift compares a lock with the workspace that it is for.
type drift struct {
	s    *engine.Snapshot
	lock *lockFile
	root *python.Project
	// overridden and excluded are the names that the root's settings take out of the usual rules.
	overridden, excluded map[string]bool
	manifests            []*model.Manifest
	members              []*python.Project
}

func compare(s *engine.Snapshot, lock *lockFile, root *python.Project) []*model.Manifest {
	d := &drift{s: s, lock: lock, root: root, overridden: map[string]bool{}, excluded: map[string]bool{}}
	for _, name := range names(root.Tool("uv").Get("override-dependencies")) {
		d.overridden[name.Value] = true
	}
	for _, r := range lock.overrides {
		d.overridden[r.Name.Value] = true
	}
	for _, name := range slices.Concat(names(root.Tool("uv").Get("exclude-dependencies")), lock.excludes) {
		d.excluded[name.Value] = true
	}
	dropped := d.compareProjects()
	first := d.manifests[0]
	first.Requirements = slices.Concat(first.Requirements, dropped, d.compareSettings(), d.comparePython())
	if isMember(s, root) {
		format.Soften(d.manifests)
	}
	return d.manifests
}

// compareProjects compares the members and then the other directories that the lock holds.
// It returns the members that only the lock still has.
func (d *drift) compareProjects() (dropped []model.Requirement) {
	entries := map[string]*project{}
	for _, entry := range d.lock.projects {
		entries[d.dirOf(entry.pkg.Source)] = entry
	}
	for _, dir := range memberDirs(d.s, d.root) {
		p := python.ProjectIn(d.s, dir)
		if managed := p.Tool("uv").Get("managed"); p != nil && (p == d.root || managed == nil || managed.True()) {
			d.members = append(d.members, p)
			d.manifests = append(d.manifests, p.Manifest(d.compareMember(p, entries[dir])))
		}
		delete(entries, dir)
	}
	listed := map[string]model.Text{}
	for _, name := range d.lock.members {
		listed[name.Value] = name
	}
	for _, entry := range d.lock.projects {
		dir := d.dirOf(entry.pkg.Source)
		if entries[dir] != entry || path.IsAbs(entry.pkg.Source.URL.Value) {
			continue
		}
		p := python.ProjectIn(d.s, dir)
		if name, ok := listed[entry.pkg.Name.Value]; ok && (p != nil || !d.s.IsDir(dir)) { // a bare directory may be a submodule
			dropped = append(dropped, model.Requirement{Name: name, Fit: model.Withdrawn})
		} else if p != nil && p.Name.Value == entry.pkg.Name.Value {
			d.manifests = append(d.manifests, p.Manifest(append(compareVersion(p, entry), d.compareProject(p, entry, false)...)))
		}
	}
	return dropped
}

func (d *drift) dirOf(source model.Source) string {
	return path.Join(d.root.File.Dir(), source.URL.Value)
}

func (d *drift) compareMember(p *python.Project, entry *project) []model.Requirement {
	switch {
	case p.Name.Value == "" && p == d.root:
		return d.compareProject(p, &d.lock.top, true)
	case p.Name.Value == "":
		return nil
	case entry == nil || entry.pkg.Name.Value != p.Name.Value:
		return []model.Requirement{{Name: p.Name, Fit: model.Absent}}
	}
	return slices.Concat(compareVersion(p, entry), d.compareProject(p, entry, true), p.Computed())
}

func compareVersion(p *python.Project, entry *project) []model.Requirement {
	version := p.Root.Get("project", "version").Text()
	if version.Value == "" || pep440.Equal(version.Value, entry.pkg.Version.Value) {
		return nil
	}
	return []model.Requirement{{Name: p.Name, Wanted: version, Fit: model.Restated, Recorded: entry.pkg.Version}}
}

// compareSettings compares the root's constraints, overrides and exclusions with their records.
func (d *drift) compareSettings() []model.Requirement {
	settings := d.root.Tool("uv")
	constraints := python.Dependencies(settings.Get("constraint-dependencies"), python.Section{})
	overrides := python.Dependencies(settings.Get("override-dependencies"), python.Section{})
	excluded := names(settings.Get("exclude-dependencies"))
	return slices.Concat(
		d.compareLimits(constraints, d.lock.constraints, d.overridden), d.compareLimits(overrides, d.lock.overrides, nil),
		exclusionsBeyond(excluded, d.lock.excludes, model.Absent), exclusionsBeyond(d.lock.excludes, excluded, model.Withdrawn),
	)
}

// exclusionsBeyond presents the names that others lacks.
func exclusionsBeyond(names, others []model.Text, fit model.Fit) []model.Requirement {
	known := map[string]bool{}
	for _, name := range others {
		known[name.Value] = true
	}
	var requirements []model.Requirement
	for _, name := range names {
		if !known[name.Value] {
			name.Value = "the exclusion of " + name.Value
			requirements = append(requirements, model.Requirement{Name: name, Fit: fit, Soft: true})
		}
	}
	return requirements
}

// compareLimits judges constraints or overrides, which limit a package without asking for it.
func (d *drift) compareLimits(limits []python.Dependency, records []record, overridden map[string]bool) []model.Requirement {
	var requirements []model.Requirement
	recorded, asked := bySlot(records), map[string]bool{}
	for _, limit := range limits {
		name := limit.Name.Value
		asked[name] = true
		was, entries := recorded[slot{name: name}], d.lock.index[name]
		r := limit.Model()
		if len(entries) > 0 && d.lock.released[entries[0]] && !overridden[name] {
			r = limit.Against(entries)
		}
		if r.Fit == model.Met && !limit.Obscure && !slices.ContainsFunc(was, func(r record) bool { return r.restates(limit) }) {
			r = restated(limit, was)
		}
		requirements = append(requirements, r)
	}
	for _, r := range records {
		if !asked[r.Name.Value] {
			requirements = append(requirements, model.Requirement{Name: r.Name, Fit: model.Withdrawn})
		}
	}
	return requirements
}

// comparePython compares the oldest Python that all members allow with the lock's. uv respells
// the range, and older versions kept only its lower bound.
func (d *drift) comparePython() []model.Requirement {
	var wanted model.Text
	oldest := 0
	for _, p := range d.members {
		text := p.Root.Get("project", "requires-python").Text()
		if minor := oldestPython(text.Value); minor > oldest {
			wanted, oldest = text, minor
		}
	}
	if locked := oldestPython(d.lock.requiresPython.Value); oldest == 0 || locked == 0 || locked == oldest {
		return nil
	}
	name := model.Text{Value: "python", Span: wanted.Span}
	return []model.Requirement{{Name: name, Wanted: wanted, Fit: model.Restated, Recorded: d.lock.requiresPython}}
}

// oldestPython returns the first minor version of Python 3 that a range reaches into, or 0.
func oldestPython(text string) int {
	specifier, _ := pep440.ParseSpecifier(text) // one that is damaged allows anything
	for minor, patches := range pythons() {
		if slices.ContainsFunc(patches[:], specifier.Allows) {
			return minor
		}
	}
	return 0
}

// pythons has the first and a late patch of each minor version of Python 3.
var pythons = sync.OnceValue(func() [][2]pep440.Version {
	all := make([][2]pep440.Version, 40)
	for minor := range all {
		all[minor][0], _ = pep440.Parse(fmt.Sprintf("3.%d.0", minor))
		all[minor][1], _ = pep440.Parse(fmt.Sprintf("3.%d.99", minor))
	}
	return all
})
