package lock

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// This file holds to the trusted hosts what names no host, and so comes from the public registry.

// checkDefault holds to the trusted hosts the packages for which a lock names no host.
func checkDefault(p *engine.Pass, lock *model.Lock) {
	hosts, public := hostsFor(p, lock.Ecosystem), tools.Ecosystem(lock.Ecosystem).PublicHosts
	if len(hosts) == 0 {
		return
	}
	var first *model.Package
	for _, pkg := range lock.Packages {
		switch {
		case !namesNoHost(pkg) || isBound(lock, pkg):
		case pkg.Source.Registry != "":
			p.Report(engine.Finding{
				Span: pkg.Name.Span, Severity: engine.Unknown, Subject: pkg.Source.Registry,
				Message: fmt.Sprintf("%s comes from the registry %q, whose address the repository does not give", pkg, pkg.Source.Registry),
				Help:    "declare that registry in the tool's settings",
			})
		case first == nil:
			first = pkg
		}
	}
	if first == nil || public == nil || trustsPublic(hosts, public) || namesMain(lock.Registries) {
		return
	}
	finding := engine.Finding{
		Span: first.Name.Span, Subject: public[0],
		Message: fmt.Sprintf("nothing names a registry for %s, so it comes from %s, which is not a trusted host", first, public[0]),
		Help:    "name a trusted registry in the tool's settings or where the lock is installed, or add this host to settings.trusted-source.hosts",
	}
	switch always, sometimes := redirected(p, lock); {
	case always:
		return
	case sometimes || mentioned(inputs.Commands.Get(p.Snapshot), hosts):
		finding.Severity = engine.Unknown
		finding.Message = fmt.Sprintf("%s comes from %s, which is not a trusted host, unless a registry that is named elsewhere holds for this lock", first, public[0])
	}
	p.Report(finding)
}

// trustsPublic reports whether the trusted hosts have one of the names of a public registry.
func trustsPublic(hosts, public []string) bool {
	return slices.ContainsFunc(public, func(name string) bool {
		domain, anyHost := strings.CutPrefix(name, "*")
		inDomain := func(host string) bool { return strings.HasSuffix(strings.ToLower(host), domain) }
		return address{host: name}.among(hosts) || anyHost && slices.ContainsFunc(hosts, inDomain)
	})
}

// checkInstallDefaults holds to the trusted hosts the installs that have no lock and name no registry.
func checkInstallDefaults(p *engine.Pass) {
	if !trustedHosts.Get(p.Snapshot).Set() {
		return
	}
	type scope struct {
		job       *model.Job
		ecosystem model.Ecosystem
	}
	doubtful := map[scope]bool{}
	for _, install := range inputs.InstallRuns.Get(p.Snapshot) {
		hosts, public := hostsFor(p, install.Ecosystem), tools.Ecosystem(install.Ecosystem).PublicHosts
		byName := install.Verdict == model.Floating || install.Verdict == model.Fixed && install.Subject != ""
		if !byName || len(hosts) == 0 || public == nil || trustsPublic(hosts, public) || namesSource(install) {
			continue
		}
		at := scope{install.Command.Job, install.Ecosystem}
		if _, known := doubtful[at]; !known {
			doubtful[at] = mentioned([]*model.Job{at.job}, hosts) || settingsNameMain(p, install.Ecosystem)
		}
		finding := engine.Finding{
			Span: install.Command.Span, Subject: public[0], Related: install.Command.Trail(),
			Message: fmt.Sprintf("nothing names a registry for `%s`, so it fetches from %s, which is not a trusted host", install.Command.Name, public[0]),
			Help:    "name a trusted registry in its options or variables, or add this host to settings.trusted-source.hosts",
		}
		if doubtful[at] {
			finding.Severity = engine.Unknown
			finding.Message = fmt.Sprintf("`%s` fetches from %s, which is not a trusted host, unless a registry that is named elsewhere holds for it", install.Command.Name, public[0])
		}
		p.Report(finding)
	}
}

// namesSource reports whether an install is told where to look, in place of the public registry.
func namesSource(install *model.Install) bool {
	proxy := install.Command.Env["GOPROXY"].Value
	return namesMain(install.Registries) || install.Ecosystem == model.Go && proxy != "" ||
		slices.ContainsFunc(install.Command.Args, func(arg model.Word) bool {
			option, _, _ := strings.Cut(arg.Value, "=")
			return option == "--no-index" || install.Ecosystem == model.Cargo && (option == "--registry" || option == "--git")
		})
}

// settingsNameMain reports whether any project of an ecosystem replaces its public registry.
func settingsNameMain(p *engine.Pass, ecosystem model.Ecosystem) bool {
	inLock := func(l *model.Lock) bool { return l.Ecosystem == ecosystem && namesMain(l.Registries) }
	inManifest := func(m *model.Manifest) bool { return m.Ecosystem == ecosystem && namesMain(m.Registries) }
	return slices.ContainsFunc(inputs.Locks.Get(p.Snapshot), inLock) || slices.ContainsFunc(inputs.Manifests.Get(p.Snapshot), inManifest)
}

func namesNoHost(pkg *model.Package) bool {
	return pkg.Source.Kind == model.FromRegistry && (pkg.Source.Implied ||
		pkg.Source.URL.Value == "" && !slices.ContainsFunc(pkg.Artifacts, func(a model.Artifact) bool { return a.URL.Value != "" }))
}

// isBound reports whether the settings give a package a registry of its own, by name or by scope.
func isBound(lock *model.Lock, pkg *model.Package) bool {
	name := pkg.Source.Registry
	if name == "" && strings.HasPrefix(pkg.Name.Value, "@") {
		name, _, _ = strings.Cut(pkg.Name.Value, "/")
	}
	return name != "" && slices.ContainsFunc(lock.Registries, func(r model.Registry) bool { return slices.Contains(r.Names, name) })
}

func namesMain(registries []model.Registry) bool {
	return slices.ContainsFunc(registries, func(r model.Registry) bool { return r.Role == model.MainRegistry })
}

// redirected reports whether every install from a lock names another registry than the public one,
// and whether anything in its ecosystem does that may hold for it.
func redirected(p *engine.Pass, lock *model.Lock) (always, sometimes bool) {
	plain := false
	for _, install := range inputs.InstallRuns.Get(p.Snapshot) {
		named := namesMain(install.Registries) || slices.ContainsFunc(install.Command.Args, func(arg model.Word) bool { return arg.Value == "--no-index" })
		switch {
		case slices.Contains(install.Locks, lock.File.Path):
			always, plain = always || named, plain || !named
		case named && install.Ecosystem == lock.Ecosystem:
			sometimes = true
		}
	}
	for _, other := range inputs.Locks.Get(p.Snapshot) {
		sometimes = sometimes || (buildsOn(lock, other) || buildsOn(other, lock)) && namesMain(other.Registries)
	}
	for _, manifest := range inputs.Manifests.Get(p.Snapshot) {
		above := manifest.File.Dir() == "." || strings.HasPrefix(lock.File.Path, manifest.File.Dir()+"/")
		sometimes = sometimes || above && manifest.Ecosystem == lock.Ecosystem && namesMain(manifest.Registries)
	}
	return always && !plain, sometimes || always || lock.Mandate != nil && len(lock.Registries) > 0 // a policy may bind every package
}

func buildsOn(upper, lower *model.Lock) bool {
	return slices.ContainsFunc(upper.Layers, func(layer model.Layer) bool { return layer.Lower == lower })
}

// mentioned reports whether any command is given an address on a trusted host, as
// `npm config set` is. Whether that reaches a lock's tool is not known.
func mentioned(jobs []*model.Job, hosts []string) bool {
	trusted := func(word model.Word) bool {
		return strings.Contains(word.Value, "://") && parseAddress(word.Text).among(hosts)
	}
	for _, job := range jobs {
		for _, c := range job.Commands {
			if slices.ContainsFunc(c.Args, trusted) || slices.ContainsFunc(slices.Collect(maps.Values(c.Env)), trusted) {
				return true
			}
		}
	}
	return false
}
