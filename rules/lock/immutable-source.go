package lock

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed immutable-source.md
var immutableSourceDoc string

var immutableSource = &engine.Rule{
	Code: "LCK006", Name: "immutable-source", Category: category, Severity: engine.Error,
	Summary: "Every package from version control is locked to a full commit.",
	Doc:     immutableSourceDoc,
	Run:     checkImmutableSource,
}

func checkImmutableSource(p *engine.Pass) {
	reportDeclared(p, model.ByCommit)
	for lock, pkg := range packages(p) {
		checkSource(p, lock, pkg)
	}
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		if lock.Mandate != nil {
			for _, pkg := range lock.Mandate.Dropped {
				checkSource(p, lock, pkg)
			}
		}
	}
}

func checkSource(p *engine.Pass, lock *model.Lock, pkg *model.Package) {
	cause := mutableSource(lock, pkg)
	if cause == "" {
		return
	}
	help := "name the full commit, which `git ls-remote URL REF` prints, or " + lock.RelockHelp()
	if lock.Mandate != nil {
		help = "take it from an index, or from an archive listed in the policy's direct-urls; then " + lock.RelockHelp()
	}
	p.Report(engine.Finding{
		Span: pkg.Source.Revision.Span.Or(pkg.Source.URL.Span).Or(pkg.Name.Span), Subject: pkg.Name.Value,
		Facts:   fact.Revision(pkg.Name.Value + " " + origin(pkg) + "@" + pkg.Source.Revision.Value),
		Message: pkg.Name.Value + " " + cause, Help: help,
	})
}

// mutableSource says why a package's source will not do, or returns "".
func mutableSource(lock *model.Lock, pkg *model.Package) string {
	switch source := pkg.Source; {
	case lock.Mandate != nil && source.Kind == model.FromVCS:
		return "comes from version control, which the lock policy does not allow"
	case lock.Mandate != nil && source.Kind == model.FromPath:
		return "comes from a local path, which the lock policy does not allow"
	case lock.Mandate != nil && source.Kind == model.FromURL && !slices.Contains(lock.Mandate.DirectURLs, pkg.Name.Value):
		return "comes from a URL, and the lock policy does not list it in direct-urls"
	case source.Kind != model.FromVCS || pkg.Pin().Fixed():
		return ""
	case source.Revision.Value == "":
		return "is locked to no commit, so it follows the default branch"
	default:
		return fmt.Sprintf("is locked to %q, which is not a full commit", source.Revision.Value)
	}
}
