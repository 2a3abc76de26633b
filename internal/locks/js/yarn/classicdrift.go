package yarn

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

var classicOrder = []js.Section{js.Optional, js.Prod, js.Dev}

// compareAll holds the lock against the projects, and against the folders that they depend on. Yarn
// reads those anew at each install, and lists no dependencies in the entry of a link.
func (c classicGraph) compareAll(s *engine.Snapshot) {
	folders, seen := slices.Clone(c.projects), js.ByDir(c.projects)
	for i := 0; i < len(folders); i++ {
		m := folders[i].Manifest
		if m == nil {
			continue
		}
		wanted := js.Without(m.Dependencies, js.Peer)
		if i >= len(c.projects) {
			wanted = js.Without(wanted, js.Dev)
		}
		c.lock.Manifests = append(c.lock.Manifests, c.compare(folders[i], wanted, i >= len(c.projects)))
		for _, d := range wanted {
			from, spec := folders[i].Dir, d.Spec.Value
			if overrides := c.overrides[d.Name.Value]; i > 0 && len(overrides) > 0 {
				from, spec = ".", overrides[0].Spec.Value
			}
			folders = c.appendFolder(s, folders, seen, from, spec)
		}
		if i == 0 {
			for _, o := range c.overrides.Sorted() {
				folders = c.appendFolder(s, folders, seen, ".", o.Spec.Value)
			}
		}
	}
}

// appendFolder appends the folder that a spec names, if it does and the folder is new.
func (c classicGraph) appendFolder(s *engine.Snapshot, folders []js.Project, seen map[string]*js.Manifest, from, spec string) []js.Project {
	protocol, dir, _ := strings.Cut(spec, ":")
	dir = path.Join(from, dir)
	if _, known := seen[dir]; known || protocol != "link" && (protocol != "file" || !js.Inside(dir)) {
		return folders
	}
	seen[dir] = js.Folder(s, c.lock, dir)
	c.blind = c.blind || seen[dir] == nil && protocol == "link"
	return append(folders, js.Project{Dir: dir, Manifest: seen[dir]})
}

func (c classicGraph) compare(project js.Project, wanted []js.Dependency, soft bool) *model.Manifest {
	m := project.Manifest
	drift := js.Drift{Lock: c.lock, Manifest: m, Find: c.nearest, Order: classicOrder, Soft: soft}
	drift.Overridden = func(_ *js.Manifest, d js.Dependency) bool { return c.overridden[d.Name.Value] }
	for _, d := range wanted {
		pkg := c.find(d.Name.Value, d.Spec.Value)
		if pkg = cmp.Or(pkg, c.respelled(project.Dir, d)); pkg != nil {
			pkg.Root = true
		}
		if !chosen(m, d) || pkg == nil && c.isMember(d) {
			continue
		}
		if drift.Wanted = append(drift.Wanted, d); pkg != nil {
			drift.Records = append(drift.Records, js.Record{Dependency: d, Target: pkg})
		}
	}
	return drift.Compare()
}

// respelled returns the entry for a path, which Yarn makes relative to the lock, or nil.
func (c classicGraph) respelled(dir string, d js.Dependency) *model.Package {
	if js.ParseSpec(d.Spec.Value).Kind != js.Path {
		return nil
	}
	local := func(spec string) string { return path.Clean(spec[strings.IndexByte(spec, ':')+1:]) }
	for _, record := range c.byName[d.Name.Value] {
		if locked := local(record.Spec.Value); locked == local(d.Spec.Value) || locked == path.Join(dir, local(d.Spec.Value)) {
			return record.Target
		}
	}
	return nil
}

// chosen reports whether Yarn locks a dependency's spec. Of a name in several sections it takes the
// first spec that asks for more than any version.
func chosen(m *js.Manifest, d js.Dependency) bool {
	for _, section := range classicOrder {
		if spec := m.Setting(section.String(), d.Name.Value).Value(); spec != "" && spec != "*" {
			return spec == d.Spec.Value
		}
	}
	return true
}

// compareResolutions notes those that the lock lacks. Yarn locks each, needed or not, but a frozen
// install does not insist on it.
func (c classicGraph) compareResolutions() {
	for _, o := range c.overrides.Sorted() {
		d := js.Dependency{Name: model.Text{Value: o.Name, Span: o.Key.Span}, Spec: o.Spec}
		if _, member := c.members[o.Name]; member || !js.IsRange(o.Spec.Value) || o.Range != "" || c.find(o.Name, o.Spec.Value) != nil {
			continue
		}
		drift := js.Drift{Lock: c.lock, Manifest: c.projects[0].Manifest, Wanted: []js.Dependency{d}, Find: c.nearest, Soft: true}
		js.Note(c.lock, drift.Compare().Requirements...)
	}
}

func (c classicGraph) isMember(d js.Dependency) bool {
	version, found := c.members[d.Name.Value]
	spec := js.ParseSpec(d.Spec.Value)
	return found && (spec.Kind != js.Release || c.overridden[d.Name.Value] || js.Satisfies(version, spec.Value))
}

// nearest returns what is locked under the name of a dependency that has no descriptor: an entry
// that would do, if there is one.
func (c classicGraph) nearest(d js.Dependency) js.Record {
	spec, records := js.ParseSpec(d.Spec.Value), c.byName[d.Name.Value]
	i := slices.IndexFunc(records, func(r js.Record) bool { return spec.Accepts(d.Name.Value, r.Target) })
	if i < 0 {
		return cmp.Or(records...)
	}
	return records[i]
}
