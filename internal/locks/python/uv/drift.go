package uv

import (
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A drift compares a lock with the workspace, or the script, that it is for.
type drift struct {
	s    *engine.Snapshot
	file *engine.File
	lock *lockFile
	root *python.Project
	// settings are those in force. nearby are those of a script's directory, which count only if uv ran there.
	settings, nearby *tree.Node
	// solver compares markers for the Pythons that the lock is for, as uv simplifies them so.
	solver *pep508.Solver
	// overridden and excluded are the names that the root's settings take out of the usual rules.
	overridden, excluded map[string]bool
	// required has the form of each member that another names as a source.
	required  map[string]string
	manifests []*model.Manifest
	members   []*python.Project
}

func newDrift(s *engine.Snapshot, lock *lockFile, root *python.Project, file *engine.File) *drift {
	d := &drift{
		s: s, file: file, lock: lock, root: root, solver: &pep508.Solver{Within: pep508.Python(lock.requiresPython.Value)},
		overridden: map[string]bool{}, excluded: map[string]bool{}, required: map[string]string{},
	}
	for _, name := range names(root.Tool("uv").Get("override-dependencies")) {
		d.overridden[name.Value] = true
	}
	for _, r := range lock.overrides {
		d.overridden[r.Name.Value] = true
	}
	for _, name := range slices.Concat(names(root.Tool("uv").Get("exclude-dependencies")), lock.excludes) {
		d.excluded[name.Value] = true
	}
	return d
}

func (d *drift) compare(settings, nearby *tree.Node) []*model.Manifest {
	d.settings, d.nearby = settings, nearby
	dropped := d.compareProjects()
	first := d.manifests[0]
	first.Requirements = slices.Concat(
		first.Requirements, dropped, d.compareLimits(), d.compareStandIns(), d.comparePython(), d.compareOptions(), d.compareIndexes(), d.compareConflicts(),
		d.compareEnvironments("environments", d.lock.environments), d.compareEnvironments("required-environments", d.lock.requiredEnvironments),
	)
	if d.solver.GaveUp {
		first.Requirements = append(first.Requirements, model.Requirement{
			Name: model.Text{Value: "markers", Span: d.root.File.Whole()}, Fit: model.Undecided,
			Message: "a marker has too many terms to be compared with the lock",
		})
	}
	if d.root.File.Name() == python.ProjectName && workspaceOf(d.s, d.root) != d.root {
		format.Soften(d.manifests)
	}
	if slices.ContainsFunc(d.members, d.hasMoved) {
		for _, manifest := range d.manifests {
			for i := range manifest.Requirements {
				manifest.Requirements[i].Help = anewHelp(d.file)
			}
		}
	}
	return d.manifests
}

// hasMoved reports whether the lock has a member at a place that is gone, where uv would look for it and fail.
func (d *drift) hasMoved(p *python.Project) bool {
	return slices.ContainsFunc(d.lock.index[p.Name.Value], func(pkg *model.Package) bool {
		return pkg.Root && pkg.Source.Kind == model.FromPath && python.FileIn(d.s, d.dirOf(pkg.Source)) == nil
	})
}

// findMembers lists the projects of the workspace, the root first. It returns their directories,
// and those of the projects that cannot be read.
func (d *drift) findMembers() []string {
	d.members = []*python.Project{d.root}
	if d.root.File.Name() != python.ProjectName {
		return nil
	}
	dirs := memberDirs(d.s, d.root)
	for _, dir := range dirs[1:] {
		p := python.ProjectIn(d.s, dir)
		if managed := p.Tool("uv").Get("managed"); p != nil && (managed == nil || managed.True()) {
			d.members = append(d.members, p)
		}
	}
	for _, p := range d.members {
		d.noteRequired(p)
	}
	return dirs
}

// compareProjects compares the members and then the other directories that the lock holds.
// It returns the members that only the lock still has.
func (d *drift) compareProjects() (dropped []model.Requirement) {
	entries := map[string]*project{}
	for _, entry := range d.lock.projects {
		entries[d.dirOf(entry.pkg.Source)] = entry
	}
	listed := map[string]model.Text{}
	for _, name := range d.lock.members {
		listed[name.Value] = name
	}
	dirs := d.findMembers()
	for _, p := range d.members {
		requirements := d.compareMember(p, entries[p.File.Dir()])
		if p != d.root && p.Name.Value != "" && listed[p.Name.Value].Value == "" && !slices.ContainsFunc(requirements, isDrift) {
			requirements = append(requirements, model.Requirement{
				Name: p.Name, Fit: model.Restated, Message: p.Name.Value + " is a member of the workspace, but is not locked as one",
			})
		}
		d.manifests = append(d.manifests, p.Manifest(requirements))
		delete(entries, p.File.Dir())
	}
	for _, dir := range dirs {
		if python.ProjectIn(d.s, dir) == nil {
			delete(entries, dir)
		}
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
			d.manifests = append(d.manifests, p.Manifest(d.compareEntry(p, entry, false)))
		}
	}
	return dropped
}

func (d *drift) dirOf(source model.Source) string {
	return path.Join(d.root.File.Dir(), source.URL.Value)
}
