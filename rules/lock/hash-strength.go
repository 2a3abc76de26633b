package lock

import (
	_ "embed"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed hash-strength.md
var hashStrengthDoc string

var hashStrength = &engine.Rule{
	Code: "LCK003", Name: "hash-strength", Category: category, Severity: engine.Warning,
	Summary: "No package rests on SHA-1 or MD5 alone.",
	Doc:     hashStrengthDoc,
	Run:     checkHashStrength,
}

func checkHashStrength(p *engine.Pass) {
	for _, d := range inputs.Downloads.Get(p.Snapshot) {
		if d.Hash.Weak && d.Hash.Fault == "" {
			p.Report(engine.Finding{
				Span: d.Hash.Span, Subject: d.URL.Value, Facts: fact.Of(fact.Unversioned(d.URL.Value), d.Hash.Algorithm),
				Message: d.URL.Value + " is pinned only by " + d.Hash.Algorithm, Help: "declare the file's SHA-256 instead",
			})
		}
	}
	for lock, pkg := range packages(p) {
		if pkg.Source.Kind == model.FromPath {
			continue
		}
		strong := func(hash model.Hash) bool {
			return !hash.Weak || hashFault(lock, hash) != "" && p.Running("hash-format")
		}
		for _, artifact := range pkg.Artifacts {
			if len(artifact.Hashes) > 0 && !slices.ContainsFunc(artifact.Hashes, strong) {
				p.Report(engine.Finding{
					Span: artifact.Hashes[0].Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, origin(pkg), artifact.Hashes[0].Algorithm),
					Message: pkg.String() + " is pinned only by " + artifact.Hashes[0].Algorithm,
					Help:    "remove each entry that has only such a hash and " + lock.RelockHelp() + "; if the hash comes back, the registry offers no better",
					Cause:   lock.File.Path + " has entries with only a weak hash",
				})
				break
			}
		}
	}
}
