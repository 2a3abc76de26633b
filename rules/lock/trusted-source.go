package lock

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed trusted-source.md
var trustedSourceDoc string

var trustedSource = &engine.Rule{
	Code: "LCK007", Name: "trusted-source", Category: category, Severity: engine.Error,
	Summary:  "Packages come over a secure connection from the expected hosts.",
	Doc:      trustedSourceDoc,
	Settings: []*engine.Setting{trustedHosts},
	Run:      checkTrustedSource,
}

func checkTrustedSource(p *engine.Pass) {
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		for _, registry := range lock.Registries {
			// Under a policy a lock may name no source at all, which says more.
			if lock.Mandate == nil || registry.URL.Span.File != lock.File || !p.Running("source-binding") {
				checkRegistry(p, registry, hostsFor(p, cmp.Or(registry.Ecosystem, lock.Ecosystem)))
			}
		}
		checkEntries(p, lock)
		checkDefault(p, lock)
	}
	for _, install := range inputs.InstallRuns.Get(p.Snapshot) {
		beside := func(r model.Registry) bool {
			return slices.Contains(install.Command.Job.Services, parseAddress(r.URL).host)
		}
		checkUnlocked(p, slices.DeleteFunc(slices.Clone(install.Registries), beside), hostsFor(p, install.Ecosystem))
	}
	checkInstallDefaults(p)
	if trustedHosts.Get(p.Snapshot).Set() {
		for _, manifest := range inputs.Unlocked(p.Snapshot) {
			checkUnlocked(p, manifest.Registries, hostsFor(p, manifest.Ecosystem))
		}
	}
}

// checkUnlocked judges the registries that are named outside any lock.
func checkUnlocked(p *engine.Pass, registries []model.Registry, hosts []string) {
	for _, registry := range registries {
		if registry.Role == model.ExtraRegistry {
			registry.Role = model.BoundRegistry // hashes leave it no choice, and where there are none that is the finding
		}
		checkRegistry(p, registry, hosts)
	}
}

func checkEntries(p *engine.Pass, lock *model.Lock) {
	expected, usual := expectedHosts(lock), hostsFor(p, lock.Ecosystem)
	var addresses []address
	var strays []engine.Finding
	for _, pkg := range lock.Packages {
		hosts := usual
		if pkg.Ecosystem != "" {
			hosts = hostsFor(p, pkg.Ecosystem)
		}
		addresses = appendAddresses(addresses[:0], pkg)
		for _, address := range addresses {
			if checkAddress(p, address, pkg, hosts) {
				break
			}
			if len(hosts) == 0 && len(expected) > 0 && pkg.Source.Kind == model.FromRegistry && !slices.Contains(expected, address.host) {
				strays = append(strays, engine.Finding{
					Span: address.span, Severity: engine.Warning, Subject: address.host, Facts: fact.Of(pkg.Name.Value, origin(pkg), "at", address.host),
					Message: fmt.Sprintf("%s comes from %s, but this lock's registry is %s", pkg, address.host, expected[0]),
				})
				break
			}
		}
	}
	if len(strays) > 0 {
		reportStrays(p, lock, strays, expected[0])
	}
}

// reportStrays gives one cause to all of a lock's entries from other hosts, since a feed may rotate among several.
func reportStrays(p *engine.Pass, lock *model.Lock, strays []engine.Finding, usual string) {
	host := strays[0].Subject
	cause, help := "a second host, "+host, otherHostHelp(lock, host, usual, "both")
	if slices.ContainsFunc(strays, func(f engine.Finding) bool { return f.Subject != host }) {
		cause, help = "several other hosts", otherHostHelp(lock, "other hosts", usual, "all its")
	}
	for _, f := range strays {
		f.Cause, f.Help = lock.File.Path+" takes packages from "+cause, help
		p.Report(f)
	}
}

func otherHostHelp(lock *model.Lock, host, usual, all string) string {
	accept := ", or list " + all + " hosts in settings.trusted-source.hosts"
	if usual == impliedHost {
		return "remove each entry from " + host + " and " + lock.RelockHelp() + accept
	}
	return fmt.Sprintf("in %s, point the addresses on %s to %s and keep the hashes", lock.File.Path, host, usual) + accept
}

func checkRegistry(p *engine.Pass, registry model.Registry, hosts []string) {
	address := parseAddress(registry.URL)
	switch {
	case registry.Role == model.HintedRegistry:
	case registry.Role == model.UnverifiedRegistry:
		if host := format.Host(registry.URL.Value); !format.IsThisMachine(host) {
			p.Report(engine.Finding{
				Span: address.span, Subject: host, Facts: fact.Of(host, "unverified"),
				Message: "the certificate of " + host + " is not checked",
				Help:    "remove the option, and give the tool that host's certificate authority instead",
			})
		}
	case checkAddress(p, address, nil, hosts):
	case len(hosts) > 0 && address.host == "" && strings.Contains(registry.URL.Value, "$"):
		p.Report(engine.Finding{
			Span: address.span, Severity: engine.Unknown, Subject: registry.URL.Value,
			Message: "a variable gives the host of this registry, so it may not be a trusted one",
			Help:    "write the host out, and keep only the credentials in a variable",
		})
	case registry.Role == model.ExtraRegistry:
		p.Report(engine.Finding{
			Span: address.span, Severity: engine.Warning, Subject: cmp.Or(address.host, registry.URL.Value), Facts: fact.Of(fact.Unversioned(registry.URL.Value)),
			Message: "the extra index " + registry.URL.Value + " may supply any package, not only those meant to come from it",
			Help:    "use one --index-url that serves all packages, or --find-links with the page of each package that needs this index",
		})
	}
}

// checkAddress reports an address that is wrong whatever the rest of the lock says. A registry's has no package.
func checkAddress(p *engine.Pass, a address, pkg *model.Package, hosts []string) (reported bool) {
	finding := engine.Finding{Span: a.span, Subject: a.host}
	switch {
	case a.host == "" || format.IsThisMachine(a.host):
		return false
	case a.plain:
		finding.Message, finding.Help = a.host+" is reached without encryption", "use https"
		finding.Cause = a.span.File.Path + " reaches " + a.host + " without encryption"
	case len(hosts) > 0 && !a.among(hosts):
		finding.Message = a.host + " is not a trusted host"
		finding.Cause = a.span.File.Path + " takes packages from " + a.host + ", which is not a trusted host"
		finding.Help = "lock from a trusted host, or add this one to settings.trusted-source.hosts"
	default:
		return false
	}
	if finding.Facts = fact.Of(a.host); pkg != nil {
		finding.Facts = fact.Of(pkg.Name.Value, origin(pkg), "at", a.host)
	}
	if a.plain {
		finding.Facts = append(finding.Facts, a.host+" unencrypted")
	}
	p.Report(finding)
	return true
}
