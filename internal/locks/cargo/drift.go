package cargo

import (
	"io/fs"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A drift compares a lock with the manifests of its local packages. The lock records no
// requirements, so each is held against the edges of its package's entry.
type drift struct {
	s     *engine.Snapshot
	lock  *model.Lock
	local map[string][]*model.Package
	// gitSources has the source of each entry from a repository, as edges spell it.
	gitSources map[*model.Package]string
	entries    []entry
	config     config
	names      map[string]bool
	// patches has those of the configuration and then those of the root, by crate.
	patches  map[string][]dependency
	isMember map[string]bool
	// active has the features that are on. With unknownFeatures, packages that cannot be read may turn on more.
	active          map[feature]bool
	unknownFeatures bool
	// shared is the workspace that the lock is for, if there is one.
	shared *workspace
	queue  []visit
	queued map[string]bool
	// blind says that the manifest of a member could not be read.
	blind bool
}

// A visit is the directory of a local package. Only for a member are development and unused
// optional dependencies locked.
type visit struct {
	dir    string
	member bool
}

// compare gives a lock its manifests and its roots.
func compare(s *engine.Snapshot, lock *model.Lock, file lockFile, config config) {
	entries := file.entries
	d := &drift{
		s: s, lock: lock, local: map[string][]*model.Package{}, gitSources: map[*model.Package]string{},
		names: make(map[string]bool, len(entries)), patches: map[string][]dependency{}, queued: map[string]bool{},
		entries: entries, config: config, isMember: map[string]bool{}, active: map[feature]bool{},
	}
	for i, pkg := range lock.Packages {
		d.names[pkg.Name.Value] = true
		if pkg.Source.Kind == model.FromVCS {
			d.gitSources[pkg] = entries[i].source
		}
		if pkg.Source.Kind == model.FromPath {
			d.local[pkg.Name.Value] = append(d.local[pkg.Name.Value], pkg)
		}
	}
	root := manifestIn(s, lock.File.Dir())
	if root != nil {
		patches := slices.Concat(config.patched, root.patches)
		d.walk(root, patches)
		first := lock.Manifests[0]
		first.Requirements = append(first.Requirements, d.comparePatches(patches, file.unused)...)
	}
	if root != nil && root.workspace == nil && workspaceOf(s, root) != nil {
		format.Soften(lock.Manifests)
	} else if root != nil && !d.blind && !config.partial {
		d.unmaskReleases()
	}
	if root == nil || d.blind {
		for _, pkg := range lock.Packages {
			pkg.Root = pkg.Source.Kind == model.FromPath
		}
	}
	lock.Tidy = slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool { return pkg.Root })
}

// unmaskReleases finds the entries that look local only since they have lost their source: a
// release can depend on a directory through a patch or a replacement, and in no other way.
func (d *drift) unmaskReleases() {
	for _, pkg := range d.lock.Packages {
		for _, edge := range pkg.Edges {
			if pkg.Source.URL.Value == "" || len(edge.Targets) != 1 {
				continue
			}
			target := edge.Targets[0]
			if target.Source.Kind == model.FromPath && !target.Root && d.patches[target.Name.Value] == nil && target.Name.Value != pkg.Name.Value {
				target.Source.Kind, target.Artifacts = model.FromRegistry, nil
			}
		}
	}
}

func (d *drift) walk(root *manifest, patches []dependency) {
	d.enqueue(root.file.Dir(), true)
	if d.shared = root.workspace; d.shared != nil {
		for _, dir := range d.shared.memberDirs(d.s) {
			d.enqueue(dir, true)
		}
	}
	for _, patch := range patches {
		d.patches[patch.name] = append(d.patches[patch.name], patch)
		d.unknownFeatures = d.unknownFeatures || patch.path.Value != "" && d.local[patch.name] != nil
	}
	// All members come first, so that none is taken for a mere dependency.
	for i := 0; i < len(d.queue); i++ {
		m := manifestIn(d.s, d.queue[i].dir)
		d.isMember[d.queue[i].dir], d.unknownFeatures = true, d.unknownFeatures || m == nil
		d.enqueueImplicitMembers(m)
	}
	d.activate(d.queue)
	for _, patch := range patches {
		d.enqueue(patch.dir, false)
	}
	for i := 0; i < len(d.queue); i++ {
		if m := manifestIn(d.s, d.queue[i].dir); m != nil {
			d.comparePackage(m, d.queue[i].member)
		} else if d.queue[i].member {
			d.blind = true
			if r, gone := d.missing(d.queue[i].dir, root.file.Whole()); gone {
				d.lock.Manifests[0].Requirements = append(d.lock.Manifests[0].Requirements, r)
			}
		}
	}
}

// missing presents a directory that the repository lacks. It is a warning, as a build may make it first.
func (d *drift) missing(dir string, named engine.Span) (r model.Requirement, gone bool) {
	if !fs.ValidPath(dir) || d.s.IsDir(dir) {
		return r, false
	}
	return model.Requirement{
		Name: model.Text{Value: dir, Span: named}, Fit: model.Absent, Soft: true,
		Message: named.File.Path + " takes a package from " + dir + ", which the repository lacks",
		Help:    "restore the directory, or correct the manifest and " + d.lock.RelockHelp(),
	}, true
}

func (d *drift) enqueue(dir string, member bool) {
	if dir != "" && !d.queued[dir] {
		d.queued[dir] = true
		d.queue = append(d.queue, visit{dir, member})
	}
}

// enqueueImplicitMembers adds the path dependencies of a member that lie within its workspace.
func (d *drift) enqueueImplicitMembers(m *manifest) {
	if m == nil || d.shared == nil {
		return
	}
	for _, dep := range m.dependencies {
		if dep = d.shared.resolve(dep); dep.dir != "" && !d.queued[dep.dir] {
			if other := manifestIn(d.s, dep.dir); other != nil && workspaceOf(d.s, other) == d.shared {
				d.enqueue(dep.dir, true)
			}
		}
	}
}

func (d *drift) comparePackage(m *manifest, member bool) {
	version := versionOf(d.s, m)
	pkg := d.entryOf(m.name.Value, version.Value)
	if !member && (pkg == nil || pkg.Root) {
		return // an unused patch, or a gap that shows in what depends on it
	}
	result := m.model()
	d.lock.Manifests = append(d.lock.Manifests, result)
	switch {
	case m.name.Value == "":
		return
	case pkg == nil:
		d.blind = true // if it was renamed, its old entry is no second fault
		result.Requirements = []model.Requirement{{Name: m.name, Wanted: version, Fit: model.Absent}}
		return
	case version.Value != "" && version.Value != pkg.Version.Value && !pkg.Floating:
		result.Requirements = []model.Requirement{{Name: m.name, Wanted: version, Fit: model.Unsatisfied, Locked: pkg.Version}}
	}
	for _, copied := range d.local[m.name.Value] {
		copied.Root = copied.Root || member && copied.Identity == pkg.Identity
	}
	result.Requirements = append(result.Requirements, d.compareDependencies(m, pkg, member)...)
}

// entryOf returns a local package's entry, if need be one of another version.
func (d *drift) entryOf(name, version string) *model.Package {
	entries := d.local[name]
	if len(entries) == 0 {
		return nil
	}
	return entries[max(0, slices.IndexFunc(entries, func(pkg *model.Package) bool { return pkg.Version.Value == version }))]
}
