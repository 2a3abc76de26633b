package lock

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

//go:embed hash-format.md
var hashFormatDoc string

var hashFormat = &engine.Rule{
	Code: "LCK002", Name: "hash-format", Category: category, Severity: engine.Error,
	Summary: "Every hash has a valid algorithm, length and encoding.",
	Doc:     hashFormatDoc,
	Run:     checkHashFormat,
}

func checkHashFormat(p *engine.Pass) {
	for lock, pkg := range packages(p) {
		for hash := range pkg.Hashes() {
			if fault := hashFault(lock, hash); fault != "" {
				p.Report(engine.Finding{
					Span: hash.Span, Subject: pkg.Name.Value,
					Message: pkg.String() + " has an invalid hash: " + fault, Help: rewriteEntry(lock),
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
