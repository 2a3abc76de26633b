package inputs

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/fetch/download"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// Addresses yields each text that may hold a URL which something is fetched from. Other URLs, such
// as that of a test database, are no input of a build.
func Addresses(s *engine.Snapshot) iter.Seq[model.Text] {
	return func(yield func(model.Text) bool) {
		more := true
		visit := func(text model.Text) { more = more && (text.Span.File == nil || yield(text)) }
		read := map[*engine.File]bool{}
		for _, lock := range everyLock.Get(s) {
			lockAddresses(lock, visit)
			for _, registry := range lock.Registries {
				read[registry.URL.Span.File] = true
			}
		}
		for _, f := range s.FindBuilt(namesServers) {
			if !read[f] {
				settingAddresses(f, visit)
			}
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

// namesServers reports whether a file tells a tool where to fetch from, with or without a lock.
func namesServers(name string) bool {
	switch path.Base(name) {
	case ".gitmodules", "pip.conf", "pip.ini", ".npmrc", ".yarnrc", ".yarnrc.yml":
		return true
	case "config", "config.toml":
		return path.Base(path.Dir(name)) == ".cargo"
	}
	return false
}

// settingAddresses visits the lines of such a file that have a URL, without their comments.
func settingAddresses(f *engine.File, visit func(model.Text)) {
	for line := range format.Lines(f) {
		code, _, _ := strings.Cut(line.Value, " #")
		if start := strings.TrimSpace(code); strings.Contains(code, "://") && start[0] != '#' && start[0] != ';' {
			visit(line.Slice(0, len(code)))
		}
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
	downloads := map[engine.Span]bool{}
	for _, d := range Downloads.Get(s) {
		downloads[d.Command.Span] = true
	}
	word := func(job *model.Job, c *model.Command, w model.Word) {
		if !leadsAway(w.Value, job, download.Fetches(c.Name) && c.Name != "git" && !downloads[c.Span]) {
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
				word(job, c, arg)
			}
			for name, value := range c.Env {
				if slices.ContainsFunc([]string{"INDEX", "REGISTRY", "registry", "FIND_LINKS", "GOPROXY"}, func(part string) bool {
					return strings.Contains(name, part)
				}) {
					word(job, c, value)
				}
			}
		}
	}
}

// leadsAway reports whether a word may be the URL of another machine. A mere request, which fetches
// no input, to a name without a dot is most likely a test of a service beside the job.
func leadsAway(word string, job *model.Job, request bool) bool {
	nearby := func(url string) bool {
		return download.Local(url, job) || request && !strings.ContainsAny(format.Host(url), ".$:")
	}
	// curl and wget need no scheme. A slash in a password would make the user's name pass for the host.
	return strings.Contains(word, "/") && (!nearby(word) || !nearby(engine.Redact(word)))
}
