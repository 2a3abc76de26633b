package gomod

import (
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// load reads a go.sum, a go.work.sum, or the NAME.sum of a NAME.mod that is meant for -modfile.
// It returns nil for any other file, and for one that cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	mod := s.File(strings.TrimSuffix(f.Path, ".sum") + ".mod")
	if f.Name() != sumName && f.Name() != workSumName {
		if mod == nil {
			return nil
		}
		if m, err := modParser.Peek(mod); err != nil || m.path == "" {
			return nil
		}
	}
	own, ok := sumParser.Get(s, f)
	if !ok {
		return nil
	}
	l := newLinker(f, own)
	if f.Name() == workSumName {
		l.lock.Relock = locks.In(f.Dir(), "go mod download")
		l.compareWorkspace(s, workspaces.Get(s)[f.Dir()])
	} else if m, ok := modParser.Get(s, mod); ok {
		if f.Name() != sumName {
			l.lock.Relock += " -modfile=" + locks.Quote(mod.Name())
		}
		workspace := workspaceOf(s, m)
		l.compare(s, m, workspace)
		if workspace != nil && workspace.firstSums == f {
			l.lock.Manifests = append(l.lock.Manifests, compareWork(s, workspace))
		}
	}
	return l.lock
}

// loadManifest reads a go.mod by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	m, ok := modParser.Get(s, f)
	if !ok {
		return nil
	}
	b := workspaceOf(s, m)
	if b == nil {
		b = alone(m)
	}
	manifest := &model.Manifest{File: f, Ecosystem: model.Go}
	for _, r := range m.requirements {
		target, missing := b.resolve(r)
		if !target.local() {
			manifest.Requirements = append(manifest.Requirements, model.Requirement{Name: target.path, Wanted: target.version})
		}
		if len(missing) > 0 {
			manifest.Lock = locks.In(f.Dir(), tidy)
		}
	}
	return manifest
}

func sumsOf(s *engine.Snapshot, mod *engine.File) *engine.File { return s.Beside(mod, sumName) }

func alone(m *modFile, pool ...*sums) *build {
	b := newBuild()
	b.addModule(m)
	b.pool = pool
	return b
}

// A linker makes a lock of a file of sums. It is go.mod that fixes versions, so a fault in a
// version, and a sum that is missing, are placed there.
type linker struct {
	lock *model.Lock
	own  *sums
	// floating has the requirements without an exact version that have been listed.
	floating map[module.Version]bool
}

func newLinker(f *engine.File, own *sums) *linker {
	entries := slices.Clone(own.entries)
	lock := &model.Lock{File: f, Format: "go", Ecosystem: model.Go, Relock: locks.In(f.Dir(), tidy), Packages: make([]*model.Package, len(entries))}
	for i := range entries {
		lock.Packages[i] = &entries[i]
	}
	return &linker{lock: lock, own: own, floating: map[module.Version]bool{}}
}

// compareWorkspace answers for the modules that have no go.sum of their own.
func (l *linker) compareWorkspace(s *engine.Snapshot, workspace *build) {
	if workspace == nil || workspace.work.file == nil {
		return
	}
	for _, m := range workspace.modules {
		if sumsOf(s, m.file) == nil {
			l.compare(s, m, workspace)
		}
	}
	l.lock.Manifests = append(l.lock.Manifests, compareWork(s, workspace))
}

// compare accepts a requirement that has its sums when the module is built alone, or in its workspace.
func (l *linker) compare(s *engine.Snapshot, m *modFile, workspace *build) {
	manifest := &model.Manifest{File: m.file, Ecosystem: model.Go, Lock: l.lock.Relock}
	single := alone(m, l.own)
	l.addRepeats(m)
	for _, r := range m.requirements {
		target, missing := single.resolve(r)
		if len(missing) > 0 && workspace != nil {
			target, missing = workspace.resolve(r)
		}
		switch {
		case !target.local():
			manifest.Requirements = append(manifest.Requirements, l.fit(target, missing))
		case workspace == nil && r.path.Value != m.path && !r.local():
			const help = "correct the path, or remove the replacement and run `" + tidy + "`"
			manifest.Requirements = append(manifest.Requirements, append(missingDir(s, target.path, help), compareReplacement(s, m, target)...)...)
		}
	}
	for _, r := range m.void {
		manifest.Requirements = append(manifest.Requirements, void(r))
	}
	l.lock.Manifests = append(l.lock.Manifests, manifest)
}

// addRepeats lists the lines that require one module at several versions, which go refuses to build.
func (l *linker) addRepeats(m *modFile) {
	first := make(map[string]requirement, len(m.requirements))
	repeated := map[string]bool{}
	add := func(r requirement) {
		l.lock.Packages = append(l.lock.Packages, &model.Package{
			Name: r.path, Version: r.version, Identity: m.file.Path + " " + r.path.Value, Source: model.Source{Kind: model.FromPath},
		})
	}
	for _, r := range m.requirements {
		switch earlier, seen := first[r.path.Value]; {
		case !seen:
			first[r.path.Value] = r
		case earlier.version.Value != r.version.Value && !repeated[r.path.Value]:
			repeated[r.path.Value] = true
			add(earlier)
			add(r)
		}
	}
}

func (l *linker) fit(target requirement, missing []string) model.Requirement {
	result := model.Requirement{Name: target.path, Wanted: target.version}
	i, listed := l.own.index[target.key()]
	switch {
	case target.floating():
		if !l.floating[target.key()] {
			l.floating[target.key()] = true
			l.lock.Packages = append(l.lock.Packages, &model.Package{
				Name: target.path, Version: target.version, Root: true, Floating: true,
				Source: model.Source{Kind: model.FromParent}, // there can be no sum until it has a version
			})
		}
	case listed:
		pkg := l.lock.Packages[i]
		pkg.Root, result.Locked = pkg.Root || !target.indirect, pkg.Version
		for _, id := range missing {
			pkg.Artifacts = append(slices.Clip(pkg.Artifacts), model.Artifact{ID: id, Span: target.path.Span, Incidental: true})
		}
	case len(missing) > 0:
		result.Fit = model.Absent
		if other, found := l.own.latest[target.path.Value]; found {
			result.Fit, result.Locked = model.Unsatisfied, other
		}
	}
	return result
}
