package uv

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// load reads a uv.lock and compares it with its workspace. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	if strings.HasSuffix(f.Name(), ".py"+scriptSuffix) {
		return loadScript(s, f)
	}
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := parsed.model(f)
	settings, _ := settingsParser.Get(s, s.Beside(f, SettingsName))
	root := python.ProjectIn(s, f.Dir())
	lock.Registries = slices.Concat(parsed.registries, python.Registries(settings), python.Registries(root.Tool("uv")))
	if root != nil {
		lock.Manifests = newDrift(s, parsed, root, f).compare(nearestSettings(s, f.Dir()), nil)
	}
	return lock
}

// loadScript reads the lock of a script, NAME.py.lock. It returns nil if it cannot be read.
func loadScript(s *engine.Snapshot, f *engine.File) *model.Lock {
	if !strings.Contains(f.Text(), "requires-python = ") {
		return nil // the name is also that of other tools' files
	}
	parsed, ok := lockParser.Get(s, f)
	if !ok {
		return nil
	}
	name := strings.TrimSuffix(f.Name(), scriptSuffix)
	lock := parsed.model(f)
	if script, ok := scriptParser.Get(s, s.Beside(f, name)); ok {
		lock.Manifests = newDrift(s, parsed, script, f).compare(script.Tool("uv"), nearestSettings(s, f.Dir()))
	}
	return lock
}

func (l *lockFile) model(f *engine.File) *model.Lock {
	return &model.Lock{
		File: f, Format: "uv", Ecosystem: model.PyPI, Packages: l.packages, Registries: l.registries, Relock: relock(f), Target: l.target,
		Tidy: slices.ContainsFunc(l.packages, func(pkg *model.Package) bool { return pkg.Root }),
	}
}

func relock(lock *engine.File) string {
	if script, ok := strings.CutSuffix(lock.Name(), ".py"+scriptSuffix); ok {
		return locks.In(lock.Dir(), lockScript(script+".py"))
	}
	return locks.In(lock.Dir(), create)
}

// refreshHelp is for a fault that uv overlooks, since it trusts a lock whose records are right.
func refreshHelp(lock *engine.File) string { return "run `" + relock(lock) + " --refresh`" }

// anewHelp is for a lock that uv cannot load.
func anewHelp(lock *engine.File) string {
	return "delete " + lock.Path + " and run `" + relock(lock) + "`, or restore it from git to keep its versions"
}
