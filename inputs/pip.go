package inputs

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// requirementsFiles loads the files that are named as pip's are or that the lock policy or an
// install names, and all that they include.
var requirementsFiles = &engine.Loader[[]*pip.File]{Load: func(s *engine.Snapshot) []*pip.File {
	files := s.Find(func(name string) bool { return pip.Named(name) && !tools.Claims(name) })
	files = slices.DeleteFunc(files, func(f *engine.File) bool { // another tool knows its own by their content
		tool := tools.ForLock(f.Path)
		return tool != nil && (tool.Load(s, f) != nil || s.Unreadable(f.Path))
	})
	iter.ForEach(files, func(f **engine.File) { pip.Parser.Get(s, *f) }) // in parallel, as Reach goes one by one
	return pip.Reach(s, slices.Concat(files, lockpolicy.LoadFamily.Get(s).Files(), installer.Requirements(s, Commands.Get(s)))...)
}}

func pipLocks(s *engine.Snapshot) []*model.Lock {
	family := lockpolicy.LoadFamily.Get(s)
	others := slices.DeleteFunc(slices.Clone(requirementsFiles.Get(s)), func(f *pip.File) bool { return family.Names(f.Path()) })
	linked := pip.Link(s, others, family.Linked()...)
	for _, lock := range linked {
		lock.Manifests = append(lock.Manifests, namedProjects(s, lock)...)
	}
	return append(linked, family.Linked()...)
}

func pipManifests(s *engine.Snapshot) []*model.Manifest {
	var manifests []*model.Manifest
	family := lockpolicy.LoadFamily.Get(s)
	for _, f := range requirementsFiles.Get(s) {
		named := family.Names(f.Path())
		if named && family.Output(f.Path()) != nil || !named && f.IsLock() {
			continue
		}
		manifest := f.Manifest()
		if named || family == nil && lockpolicy.Load.Get(s) != nil {
			manifest.Lock = "" // the policy says what its locks are, or would if it were sound
		}
		manifests = append(manifests, manifest)
	}
	return manifests
}

// pipLockAbsent reports whether this checkout lacks a requirements file that could be a manifest's lock.
func pipLockAbsent(s *engine.Snapshot, m *model.Manifest) bool {
	return m.Ecosystem == pip.Ecosystem.Name && slices.ContainsFunc(s.Glob(m.File.Dir(), "*.{txt,lock}"), func(name string) bool {
		return pip.Named(name) && s.Absent(name)
	})
}

// namedProjects compares a requirements file with the pyproject.toml or uv.lock that its header names.
func namedProjects(s *engine.Snapshot, lock *model.Lock) []*model.Manifest {
	f, _ := pip.Parser.Get(s, lock.File) // it was read for the lock
	switch command, ok := f.Command(s); {
	case !ok:
		return nil
	case command.Program == "uv export":
		return uv.CompareExport(s, lock, command)
	default:
		return python.CompareCompiled(s, f, command)
	}
}
