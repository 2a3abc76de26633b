package lock

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/fact"
)

//go:embed hash-agreement.md
var hashAgreementDoc string

var hashAgreement = &engine.Rule{
	Code: "LCK013", Name: "hash-agreement", Category: category, Severity: engine.Error,
	Summary: "One artifact has one hash, wherever it is locked.",
	Doc:     hashAgreementDoc,
	Run:     checkHashAgreement,
}

// A fileHash names one algorithm's hash of one artifact of a release, from one source.
type fileHash struct{ source, revision, artifact, algorithm string }

type sighting struct {
	pkg  *model.Package
	hash *model.Hash
}

func checkHashAgreement(p *engine.Pass) {
	// A table of all files would take a tenth of the memory of all locks, so each release has its turn.
	for _, entries := range entriesByRelease(p) {
		seen := map[fileHash]sighting{}
		for _, e := range entries {
			compareHashes(p, e.lock, e.pkg, seen)
		}
	}
}

type lockEntry struct {
	lock *model.Lock
	pkg  *model.Package
}

// entriesByRelease groups the remote packages of all locks by ecosystem, name and version.
func entriesByRelease(p *engine.Pass) map[[3]string][]lockEntry {
	groups := map[[3]string][]lockEntry{}
	for lock, pkg := range packages(p) {
		if pkg.Source.Kind != model.FromPath {
			key := [3]string{string(cmp.Or(pkg.Ecosystem, lock.Ecosystem)), pkg.Name.Value, pkg.Version.Value}
			groups[key] = append(groups[key], lockEntry{lock, pkg})
		}
	}
	return groups
}

// compareHashes reports the first hash of a package that differs from one seen before, and notes the others.
func compareHashes(p *engine.Pass, lock *model.Lock, pkg *model.Package, seen map[fileHash]sighting) {
	reported := false
	for _, artifact := range pkg.Artifacts {
		for i, hash := range artifact.Hashes {
			if artifact.ID == "" || hash.Fault != "" || artifact.Mismatch != "" {
				continue
			}
			key := fileHash{cmp.Or(artifact.URL.Value, pkg.Source.URL.Value, pkg.Source.Registry), pkg.Source.Revision.Value, artifact.ID, hash.Algorithm}
			first, known := seen[key]
			if !known {
				seen[key] = sighting{pkg, &artifact.Hashes[i]}
			} else if !reported && disagrees(p, first, pkg, artifact) {
				reported = true
				p.Report(excuseSample(p, lock, engine.Finding{
					Span: hash.Span, Subject: pkg.Name.Value, Facts: fact.Of(pkg.Name.Value, first.hash.Digest, hash.Digest),
					Message: fmt.Sprintf("%s has two different %s hashes for one file from one source", pkg, hash.Algorithm),
					Help:    "find out which of the two was changed; " + rewriteEntry(lock),
					Related: []engine.Note{{Span: first.hash.Span, Message: "the other hash"}},
				}))
			}
		}
	}
}

func disagrees(p *engine.Pass, first sighting, pkg *model.Package, artifact model.Artifact) bool {
	duplicate := first.pkg != pkg && first.pkg.Name.Span.File == pkg.Name.Span.File && repeated([]*model.Package{first.pkg, pkg})
	return (!duplicate || !p.Running("duplicate-pin")) &&
		!slices.ContainsFunc(artifact.Hashes, func(hash model.Hash) bool { return hash.Digest == first.hash.Digest })
}
