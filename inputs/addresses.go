package inputs

import (
	"iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/vaibify"
)

// Addresses yields each text that may hold a URL which something is fetched from. Other URLs, such
// as that of a test database, are no input of a build.
func Addresses(s *engine.Snapshot) iter.Seq[model.Text] {
	return func(yield func(model.Text) bool) {
		more := true
		visit := func(text model.Text) { more = more && (text.Span.File == nil || yield(text)) }
		for _, lock := range Locks.Get(s) {
			lockAddresses(lock, visit)
		}
		for _, manifest := range Manifests.Get(s) {
			manifestAddresses(manifest, visit)
		}
		for _, address := range used.Get(s).Addresses {
			visit(address)
		}
		for _, address := range vaibify.Addresses(s) {
			visit(address)
		}
		commandAddresses(s, visit)
	}
}

func lockAddresses(lock *model.Lock, visit func(model.Text)) {
	for _, registry := range lock.Registries {
		visit(registry.URL)
	}
	for _, pkg := range lock.Packages {
		visit(pkg.Source.URL)
		for _, artifact := range pkg.Artifacts {
			visit(artifact.URL)
		}
	}
	for _, manifest := range lock.Manifests {
		manifestAddresses(manifest, visit)
	}
}

func manifestAddresses(manifest *model.Manifest, visit func(model.Text)) {
	for _, registry := range manifest.Registries {
		visit(registry.URL)
	}
	for _, requirement := range manifest.Requirements {
		visit(requirement.Wanted)
	}
}
