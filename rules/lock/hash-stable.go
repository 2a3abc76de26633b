package lock

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/rules/internal/history"
)

//go:embed hash-stable.md
var hashStableDoc string

var hashStable = &engine.Rule{
	Code: "LCK014", Name: "hash-stable", Category: category, Severity: engine.Error, Needs: engine.NeedsBase,
	Summary: "What keeps its version keeps its hashes and its source, and a new version has new hashes.",
	Doc:     hashStableDoc,
	Run:     checkHashStable,
}

const acceptHelp = "restore it from the base or, once the registry confirms the change, accept it with `lockcheck baseline --base REV`"

func checkHashStable(p *engine.Pass) {
	for lock, old := range history.Locks(p.Snapshot, p.Base) {
		if !history.Unchanged(lock, old) {
			compareIndexes(p, lock, old)
			compareLocks(p, lock, old)
		}
	}
	place := func(l *model.Lock) history.Place { return history.Place{Path: l.File.Path} }
	for lock, old := range history.Predecessors(toolLocks(p.Snapshot), toolLocks(p.Base), place) {
		compareLocks(p, lock, old)
	}
	compareReferences(p)
}

// toolLocks presents each manifest that names its package manager as a lock of that one package.
func toolLocks(s *engine.Snapshot) []*model.Lock {
	var locks []*model.Lock
	for _, m := range inputs.Manifests.Get(s) {
		if m.Tool != nil {
			locks = append(locks, &model.Lock{File: m.File, Ecosystem: m.Ecosystem, Packages: []*model.Package{m.Tool}})
		}
	}
	return locks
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
	versions := map[string][]*model.Package{} // by name
	for _, pkg := range old.Packages {
		versions[pkg.Name.Value] = append(versions[pkg.Name.Value], pkg)
	}
	for r, entries := range now {
		published := r
		published.at = ""
		for _, pkg := range entries {
			lostHash := lock.Hashless && slices.ContainsFunc(before[r], func(was *model.Package) bool { return was.Pin() == model.PinnedByHash })
			switch {
			case pkg.Pin() == model.Unpinned && (!pkg.HashOptional || lostHash) && p.Running("pin-kept"):
			case len(before[r]) > 0:
				reportChange(p, pkg, since.change(before[r], pkg))
			case len(before[published]) > 0 && len(now[published]) == 0 && pkg.Source.Kind == model.FromVCS && r.version != "":
				reportChange(p, pkg, change{engine.Warning, pkg.Source.URL.Span, "it now comes from the repository " + sourceOf(pkg)})
			default:
				reportKeptHash(p, lock, pkg, versions[r.name])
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

// reportKeptHash reports a new release that has the hash of another at the base. A published archive
// holds its version, so the version was edited and the content was not.
func reportKeptHash(p *engine.Pass, lock *model.Lock, pkg *model.Package, earlier []*model.Package) {
	for _, old := range earlier {
		if hash, kept := sharedHash(old, pkg); kept && !sameVersion(lock, old, pkg) {
			p.Report(engine.Finding{
				Span: hash.Span.Or(pkg.Name.Span), Subject: pkg.Name.Value, Content: pkg.Version.Value + hash.String(), Fallback: true,
				Message: pkg.String() + " has the hash that " + old.Version.Value + " had at the base, so its content is still that of " + old.Version.Value,
				Help:    rewriteEntry(lock),
			})
			return
		}
	}
}
