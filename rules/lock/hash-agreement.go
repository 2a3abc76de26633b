package lock

import (
	"cmp"
	_ "embed"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/fact"
)

//go:embed hash-agreement.md
var hashAgreementDoc string

var hashAgreement = &engine.Rule{
	Code: "LCK013", Name: "hash-agreement", Category: category, Severity: engine.Error,
	Summary: "One artifact has one hash, wherever it is locked.",
	Doc:     hashAgreementDoc,
	Run:     checkHashAgreement,
}

// A fileHash names one algorithm's hash of one artifact from one source.
type fileHash struct {
	ecosystem                                  model.Ecosystem
	name, version, source, artifact, algorithm string
}

type sighting struct {
	pkg  *model.Package
	hash *model.Hash
}

func checkHashAgreement(p *engine.Pass) {
	files := 0
	for _, pkg := range packages(p) {
		files += len(pkg.Artifacts)
	}
	// Whole keys would take as much memory as a tenth of all locks. Two keys collide once in 2^64 pairs.
	seen, seed := make(map[uint64]sighting, files), maphash.MakeSeed()
	for lock, pkg := range packages(p) {
		if pkg.Source.Kind == model.FromPath {
			continue
		}
		reported := false
		for _, artifact := range pkg.Artifacts {
			for i, hash := range artifact.Hashes {
				if artifact.ID == "" || hash.Fault != "" || artifact.Mismatch != "" {
					continue
				}
				source := cmp.Or(artifact.URL.Value, pkg.Source.URL.Value) + pkg.Source.Revision.Value
				key := maphash.Comparable(seed, fileHash{lock.Ecosystem, pkg.Name.Value, pkg.Version.Value, source, artifact.ID, hash.Algorithm})
				first, known := seen[key]
				if !known {
					seen[key] = sighting{pkg, &artifact.Hashes[i]}
				} else if !reported && first.pkg.Name.Value == pkg.Name.Value && disagrees(p, first, pkg, artifact) {
					reported = true
					p.Report(engine.Finding{
						Span: hash.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, first.hash.Digest, hash.Digest),
						Message: fmt.Sprintf("%s has two different %s hashes for one file from one source", pkg, hash.Algorithm),
						Help:    "find out which of the two was changed; " + rewriteEntry(lock),
						Related: []engine.Note{{Span: first.hash.Span, Message: "the other hash"}},
					})
				}
			}
		}
	}
}

func disagrees(p *engine.Pass, first sighting, pkg *model.Package, artifact model.Artifact) bool {
	duplicate := first.pkg != pkg && first.pkg.Name.Span.File == pkg.Name.Span.File && repeated([]*model.Package{first.pkg, pkg})
	return (!duplicate || !p.Running("duplicate-pin")) &&
		!slices.ContainsFunc(artifact.Hashes, func(hash model.Hash) bool { return hash.Digest == first.hash.Digest })
}
