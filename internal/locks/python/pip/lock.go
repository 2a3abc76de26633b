package pip

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// Lock presents a file as a lock, with no manifest or layer yet.
func (f *File) Lock() *model.Lock {
	lock := &model.Lock{
		File: f.File, Format: "pip", Ecosystem: model.PyPI,
		Registries:  f.registries(),
		Misreadings: f.Misreadings,
		Relock:      f.Header.safeCommand(),
		Hashless:    !f.Hashed,
		AddHashes:   "compile it again with --generate-hashes",
	}
	if f.Hashed && len(f.Includes) == 0 { // an include may pin them
		lock.Omitted = slices.DeleteFunc(slices.Clone(f.unpinned), func(name model.Text) bool {
			return slices.ContainsFunc(f.Entries, func(e *Entry) bool { return e.label() == name.Value })
		})
	}
	type release struct{ identity, version string }
	extras := map[release]string{}
	for _, entry := range f.Entries {
		pkg := entry.Package()
		// Some exporters list one release twice, with and without extras, and pip merges the two.
		id := release{pkg.Identity, pkg.Version.Value}
		if other, seen := extras[id]; seen && other != entry.Extras {
			pkg.Identity += "[" + entry.Extras + "]"
		}
		extras[id] = entry.Extras
		lock.Packages = append(lock.Packages, pkg)
	}
	return lock
}

var compileCommand = pattern(`^(pip-compile|uv pip compile|uv export|make)( [\w./=:,@+-]+)*$`)

// safeCommand returns the header's command if it is fit to recommend. It is text from the
// repository, so it must be a known program with plain arguments.
func (h Header) safeCommand() string {
	if h.Command == "" || !compileCommand().MatchString(h.Command) {
		return ""
	}
	return h.Command
}

func (f *File) registries() []model.Registry {
	roles := map[string]model.RegistryRole{
		"--index-url":       model.MainRegistry,
		"--no-index":        model.MainRegistry,
		"--find-links":      model.BoundRegistry,
		"--extra-index-url": model.ExtraRegistry,
		"--trusted-host":    model.UnverifiedRegistry,
	}
	var registries []model.Registry
	for _, option := range f.Options {
		if role, ok := roles[option.Name]; ok {
			registries = append(registries, model.Registry{URL: option.Value, Role: role})
		}
	}
	return registries
}

// Manifest presents a file as a manifest, compared with no lock.
func (f *File) Manifest() *model.Manifest {
	manifest := &model.Manifest{File: f.File, Ecosystem: model.PyPI, Registries: f.registries()}
	if !strings.Contains(f.File.Name(), "constraints") {
		manifest.Lock = "uv pip compile --generate-hashes " + locks.Quote(f.File.Path) + " -o " + locks.Quote(f.lockName())
	}
	for _, entry := range f.Entries {
		requirement := model.Requirement{Name: entry.Name, Wanted: entry.Range, Condition: entry.Marker}
		if entry.URL.Value != "" {
			requirement.Wanted = entry.URL
		}
		manifest.Requirements = append(manifest.Requirements, requirement)
	}
	return manifest
}

// lockName is where the lock of a manifest belongs.
func (f *File) lockName() string {
	if path.Ext(f.File.Path) == ".in" {
		return withExtension(f.File, ".txt")
	}
	return withExtension(f.File, ".lock")
}

func withExtension(f *engine.File, extension string) string {
	return strings.TrimSuffix(f.Path, path.Ext(f.Path)) + extension
}
