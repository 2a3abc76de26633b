package inputs

import (
	"iter"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/fetch/download"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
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

// commandAddresses visits, as they are written, the URLs that commands fetch from.
func commandAddresses(s *engine.Snapshot, visit func(model.Text)) {
	seen := map[engine.Span]bool{}
	word := func(w model.Word) {
		// curl and wget need no scheme. A slash in a password would make the user's name pass for the host.
		if !strings.Contains(w.Value, "/") || download.Nearby(w.Value) && download.Nearby(engine.Redact(w.Value)) {
			return
		}
		for _, at := range []engine.Span{w.Span, w.Origin} {
			if at.File != nil && !seen[at] {
				seen[at] = true
				visit(model.Text{Value: at.Text(), Span: at})
			}
		}
	}
	for _, job := range Commands.Get(s) {
		for _, c := range job.Commands {
			if c.Name == "ADD" || !download.Fetches(c.Name) && !installer.Installs(c.Name) || len(c.Args) > 0 && c.Args[0].Value == "run" {
				continue
			}
			for _, arg := range c.Args {
				word(arg)
			}
			for name, value := range c.Env {
				if slices.ContainsFunc([]string{"INDEX", "REGISTRY", "registry", "FIND_LINKS", "GOPROXY"}, func(part string) bool {
					return strings.Contains(name, part)
				}) {
					word(value)
				}
			}
		}
	}
}
