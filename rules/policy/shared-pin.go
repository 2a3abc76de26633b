package policy

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/layer"
)

//go:embed shared-pin.md
var sharedPinDoc string

var sharedPin = &engine.Rule{
	Code: "POL002", Name: "shared-pin", Category: category, Severity: engine.Error,
	Summary:  "Locks that must agree hold each shared package at the same version.",
	Doc:      sharedPinDoc,
	Settings: settings,
	Run:      checkSharedPin,
}

func checkSharedPin(p *engine.Pass) {
	requireSound(p)
	for _, upper := range inputs.Locks.Get(p.Snapshot) {
		conflicts := layer.Conflicts(upper, p.Running("cumulative-subset"), true)
		reportConflicts(p, upper, slices.DeleteFunc(conflicts, func(c layer.Conflict) bool { return c.Layer.Cumulative }))
		reported := map[*model.Package]bool{}
		for _, l := range upper.Layers {
			if upper.Mandate == nil { // only a policy says that two locks serve one platform
				continue
			}
			lower := layer.ByName(l.Lower)
			for _, pkg := range upper.Packages {
				reported[pkg] = reported[pkg] || checkHashes(p, upper, pkg, l, lower[pkg.Name.Value])
			}
		}
	}
}

// checkHashes reports a hash that the lower lock does not list: any, if that has those of all platforms,
// and otherwise the first of a package that shares none with it.
// A malformed or missing hash on either side is left to the rules for those.
func checkHashes(p *engine.Pass, upper *model.Lock, pkg *model.Package, l model.Layer, entries []*model.Package) (reported bool) {
	var counterpart *model.Package
	approved := map[string]bool{}
	for _, entry := range entries {
		for hash := range entry.Hashes() {
			if !isSound(hash) {
				return false
			}
			if layer.SameVersion(entry, pkg) {
				counterpart, approved[hash.Digest] = entry, true
			}
		}
	}
	what := "has a hash that %s, which this lock %s, does not list"
	if !l.AllHashes {
		what = "shares no hash with %s, which this lock %s"
		for hash := range pkg.Hashes() {
			if !isSound(hash) || approved[hash.Digest] {
				return false
			}
		}
	}
	for hash := range pkg.Hashes() {
		if counterpart != nil && isSound(hash) && !approved[hash.Digest] {
			p.Report(engine.Finding{
				Span: hash.Span, Subject: pkg.Name.Value, Content: hash.Digest, Cause: upper.Stale(), Related: layerNotes(l, counterpart),
				Message: pkg.String() + " " + fmt.Sprintf(what, l.Lower.File.Path, relation(l)),
				Help:    upper.RelockHelp() + "; if the hash stays, the two locks take the package from different indexes",
			})
			return true
		}
	}
	return false
}

func isSound(hash model.Hash) bool { return hash.Fault == "" && hash.Algorithm == "sha256" }
