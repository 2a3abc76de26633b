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
			compareLocks(p, lock, old)
		}
	}
}

func compareLocks(p *engine.Pass, lock, old *model.Lock) {
	before := releases(old)
	retargeted := !slices.EqualFunc(lock.Stamps, old.Stamps, func(a, b model.Stamp) bool { return a.Recorded.Value == b.Recorded.Value })
	for r, entries := range releases(lock) {
		for _, pkg := range entries {
			if len(before[r]) == 0 || pkg.Pin() == model.Unpinned && p.Running("hash-present") {
				continue
			}
			change := changeSince(before[r], pkg, retargeted)
			if change.severity == 0 {
				continue
			}
			var seen []string
			for hash := range pkg.Hashes() {
				seen = append(seen, hash.String())
			}
			slices.Sort(seen)
			p.Report(engine.Finding{
				Span: change.span.Or(pkg.Name.Span), Severity: change.severity, Subject: pkg.Name.Value,
				Content: strings.Join(seen, " ") + sourceOf(pkg),
				Message: pkg.String() + " is the same release as at the base, but " + change.what,
				Help:    "restore the entry from the base or, once the registry confirms the change, accept it with `lockcheck baseline --base REV`",
			})
		}
	}
}
