package lock

import (
	"cmp"
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed hash-present.md
var hashPresentDoc string

var hashPresent = &engine.Rule{
	Code: "LCK001", Name: "hash-present", Category: category, Severity: engine.Error,
	Summary: "Every remote package has a hash or a full commit.",
	Doc:     hashPresentDoc,
	Run:     checkHashPresent,
}

func checkHashPresent(p *engine.Pass) {
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		for _, pkg := range lock.Packages {
			switch {
			case pkg.Pin() == model.PinUnknown:
				p.Report(engine.Finding{
					Span: pkg.Name.Span, Severity: engine.Unknown, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, origin(pkg)),
					Message: pkg.String() + " " + cmp.Or(pkg.Doubt, "is fetched by a plugin, so the lock does not show whether it is pinned"),
				})
			case lacksHash(p, lock, pkg) && !lock.Hashless:
				p.Report(missingHash(lock, pkg))
			}
		}
		if lock.Hashless && slices.ContainsFunc(lock.Packages, func(pkg *model.Package) bool { return lacksHash(p, lock, pkg) }) {
			p.Report(noHashes(lock))
		}
		if !lock.Hashless {
			checkWaivers(p, lock)
		}
	}
}

// lacksHash leaves out the packages whose cause a more specific rule reports.
func lacksHash(p *engine.Pass, lock *model.Lock, pkg *model.Package) bool {
	return pkg.Pin() == model.Unpinned && !pkg.HashOptional &&
		(mutableSource(lock, pkg) == "" || !p.Running("immutable-source")) &&
		!p.Running(pkg.UnhashedBy)
}

func missingHash(lock *model.Lock, pkg *model.Package) engine.Finding {
	finding := engine.Finding{
		Span: pkg.Name.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, origin(pkg)),
		Message: pkg.String() + " has no hash", Help: cmp.Or(pkg.AddHash, "remove each entry that has no hash and "+lock.RelockHelp()+", or restore the hashes from history"),
		Cause: lock.File.Path + " has entries without a hash",
	}
	if artifact := pkg.Unhashed(); artifact != nil && len(pkg.Artifacts) > 1 {
		finding.Span = artifact.Span.Or(artifact.URL.Span).Or(finding.Span)
		finding.Message += " for " + cmp.Or(artifact.ID, "one of its files")
	}
	if pkg.HashDeferred {
		finding.Severity = engine.Warning
	}
	return finding
}

func noHashes(lock *model.Lock) engine.Finding {
	finding := engine.Finding{
		Span: lock.File.Whole(), Severity: engine.Warning, Subject: lock.File.Path,
		Message: "this lock has no hashes, so it fixes versions but not content", Help: lock.AddHashes,
	}
	if lock.Mandate != nil {
		finding.Severity = engine.Error
	}
	return finding
}

func checkWaivers(p *engine.Pass, lock *model.Lock) {
	for _, waiver := range slices.Concat(lock.Waivers, installer.Waivers(lock, inputs.InstallRuns.Get(p.Snapshot))) {
		p.Report(engine.Finding{
			Span: waiver.Span, Subject: waiver.Value,
			Message: waiver.Value + " lets the tool install files that differ from the lock, so its hashes pin nothing",
			Help:    "remove it; if a hash then fails, find out why the file has changed",
		})
	}
}
