package lock

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed hash-format.md
var hashFormatDoc string

var hashFormat = &engine.Rule{
	Code: "LCK002", Name: "hash-format", Category: category, Severity: engine.Error,
	Aliases: []string{"lock-set-anchor", "lock-set-snapshot", "lock-dep-publish", "lock-fetch-digest"},
	Summary: "Every hash has a valid algorithm, length and encoding.",
	Doc:     hashFormatDoc,
	Run:     checkHashFormat,
}

func checkHashFormat(p *engine.Pass) {
	for lock, pkg := range packages(p) {
		for hash := range pkg.Hashes() {
			if fault := hashFault(lock, hash); fault != "" {
				p.Report(excuseSample(p, lock, engine.Finding{
					Span: hash.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, hash.Span.Text()),
					Message: pkg.String() + " has an invalid hash: " + fault, Help: rewriteEntry(lock), Cause: lock.File.Path + " has invalid hashes",
				}))
			}
		}
	}
	for _, d := range inputs.Downloads.Get(p.Snapshot) {
		if d.Hash.Fault != "" {
			p.Report(engine.Finding{
				Span: d.Hash.Span, Subject: d.URL.Value, Facts: fact.Of(d.Hash.Span.Text()),
				Message: d.URL.Value + " has an invalid hash: " + d.Hash.Fault, Help: "restore it from history, or take it from the file's publisher",
			})
		}
	}
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		for _, anchor := range lock.Anchors {
			if anchor.Hash.Fault != "" {
				p.Report(engine.Finding{
					Span: anchor.Hash.Span, Subject: anchor.Source, Facts: fact.Of(anchor.Source, anchor.Hash.Span.Text()),
					Message: anchor.Source + " has an invalid hash: " + anchor.Hash.Fault, Help: rewriteEntry(lock),
				})
			}
		}
	}
}

func hashFault(lock *model.Lock, hash model.Hash) string {
	if hash.Fault == "" && lock.Mandate != nil && hash.Algorithm != "sha256" {
		return "the lock policy allows only sha256, not " + hash.Algorithm
	}
	return hash.Fault
}
