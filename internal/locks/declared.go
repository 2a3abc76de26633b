package locks

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Declared returns the entry for a version that a person wrote, and that its tool takes with no hash.
func Declared(name, version model.Text) *model.Package {
	return &model.Package{Name: name, Version: version, Root: true, HashOptional: true}
}

// Computed returns the entry for a package of which the repository does not show the version.
// One stands for all those of a file.
func Computed(name, version model.Text) *model.Package {
	pkg := Declared(name, version)
	pkg.Source.Kind, pkg.Doubt = model.FromPlugin, "is computed from what is not read here, so it may not be one exact version"
	return pkg
}

// Built returns the paths that match and lie outside examples and documentation. A file there is written to be
// read, so it does not stand in for a lock.
func Built(s *engine.Snapshot, match func(name string) bool) map[string]bool {
	built := map[string]bool{}
	for _, f := range s.FindBuilt(match) {
		built[f.Path] = true
	}
	return built
}
