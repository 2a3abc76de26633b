package lock

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed hash-stable.md
var hashStableDoc string

var hashStable = &engine.Rule{
	Code: "LCK014", Name: "hash-stable", Category: category, Severity: engine.Error, Needs: engine.NeedsBase,
	Summary: "A package that keeps its version keeps its hashes and its source.",
	Doc:     hashStableDoc,
	Run:     checkHashStable,
}

const acceptHelp = "restore it from the base or, once the registry confirms the change, accept it with `lockcheck baseline --base REV`"

func checkHashStable(p *engine.Pass) {
	for lock, old := range predecessors(inputs.Locks.Get(p.Snapshot), inputs.Locks.Get(p.Base)) {
		switch {
		case lock.File.Text() == old.File.Text():
		case lock.Hashless && !old.Hashless && len(old.Packages) > 0:
			p.Report(engine.Finding{
				Span: lock.File.Whole(), Subject: lock.File.Path,
				Message: "the lock had hashes at the base, and has none now", Help: lock.AddHashes,
			})
		default:
			compareIndexes(p, lock, old)
			compareLocks(p, lock, old)
		}
	}
}

// compareIndexes is for a lock that names its index once, and not in each entry.
func compareIndexes(p *engine.Pass, lock, old *model.Lock) {
	now := ownIndex(lock)
	host := parseAddress(now).host
	if host == "" || host == parseAddress(ownIndex(old)).host ||
		slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool { return pkg.Source.Kind == model.FromRegistry && sourceOf(pkg) != "" }) {
		return
	}
	p.Report(engine.Finding{
		Span: now.Span, Severity: engine.Warning, Subject: host, Help: acceptHelp,
		Message: "the lock's packages now come from " + host + ", and did not at the base",
	})
}

func ownIndex(lock *model.Lock) model.Text {
	for _, registry := range lock.Registries {
		if registry.Role == model.MainRegistry && registry.URL.Span.File == lock.File {
			return registry.URL
		}
	}
	return model.Text{}
}

func compareLocks(p *engine.Pass, lock, old *model.Lock) {
	before, now := releases(old), releases(lock)
	since := comparison{
		retargeted: lock.Target != old.Target ||
			!slices.EqualFunc(lock.Stamps, old.Stamps, func(a, b model.Stamp) bool { return a.Recorded.Value == b.Recorded.Value }),
		rehashed: lock.HashScheme.Value != old.HashScheme.Value,
	}
	if since.rehashed {
		p.Report(engine.Finding{
			Span: lock.HashScheme.Span.Or(lock.File.Whole()), Severity: engine.Unknown, Subject: lock.File.Path,
			Message: "the lock's hashes are computed in another way than at the base, so they cannot be compared",
		})
	}
	for r, entries := range now {
		published := r
		published.at = ""
		for _, pkg := range entries {
			switch {
			case pkg.Pin() == model.Unpinned && !pkg.HashOptional && p.Running("hash-present"):
			case len(before[r]) > 0:
				reportChange(p, pkg, since.change(before[r], pkg))
			case len(before[published]) > 0 && len(now[published]) == 0 && pkg.Source.Kind == model.FromVCS && r.version != "":
				reportChange(p, pkg, change{engine.Warning, pkg.Source.URL.Span, "it now comes from the repository " + sourceOf(pkg)})
			}
		}
	}
}

func reportChange(p *engine.Pass, pkg *model.Package, c change) {
	if c.severity == 0 {
		return
	}
	var seen []string
	for hash := range pkg.Hashes() {
		seen = append(seen, hash.String())
	}
	slices.Sort(seen)
	p.Report(engine.Finding{
		Span: c.span.Or(pkg.Name.Span), Severity: c.severity, Subject: pkg.Name.Value,
		Content: strings.Join(seen, " ") + sourceOf(pkg) + pkg.Source.Revision.Value,
		Message: pkg.String() + " is the same release as at the base, but " + c.what,
		Help:    acceptHelp,
	})
}
