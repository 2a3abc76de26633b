package vaibify

import (
	"crypto"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
)

// The first line of a manifest: today's, and that of the earliest files.
const (
	ManifestHeader = "# SHA-256 manifest of workflow artefacts"
	earliestHeader = "# SHA-256 manifest of workflow outputs"
)

// ManifestDigest returns the name by which records know a manifest, or "" if it cannot be read.
func ManifestDigest(manifest *engine.File) string {
	digest, err := manifest.Digest(crypto.SHA256)
	if err != nil {
		return ""
	}
	return "sha256:" + digest
}

// Misread returns the first thing in a manifest that sha256sum understands and vaibify does not, or nil.
func Misread(manifest *checksum.List) *engine.Problem {
	f := manifest.File
	if raw, _ := f.Raw(); raw != f.Text() { // it has been read
		return engine.Problemf(f.Whole(), "the manifest starts with a byte order mark")
	}
	for _, e := range manifest.Entries {
		line := strings.TrimPrefix(e.Line.Text(), `\`)
		switch {
		case strings.HasPrefix(f.Text()[e.Line.End:], "\r"):
			return engine.Problemf(e.Line, "the manifest's lines end in CR, which becomes part of each path")
		case e.Hash.Algorithm != "sha256" || !strings.HasPrefix(line, e.Hash.Span.Text()+"  "):
			return engine.Problemf(e.Line, "this line is not a SHA-256, two spaces and a path")
		}
	}
	return nil
}

// Untidy returns the first departure of a manifest from the form in which it is written, or nil.
func Untidy(manifest *checksum.List) *engine.Problem {
	f := manifest.File
	if header := f.Line(1); header.Text() != ManifestHeader && header.Text() != earliestHeader {
		return engine.Problemf(header, "the manifest does not start with %q", ManifestHeader)
	}
	previous, seen := "", map[string]bool{}
	for _, e := range manifest.Entries {
		switch {
		case e.Path == "", seen[e.Path], Unpinnable(e.Path): // worse than untidy
			continue
		case e.Line.Text() != checksum.Line(e.Hash.Digest, e.Path):
			return engine.Problemf(e.Line, "this line should read %s", checksum.Line(e.Hash.Digest, e.Path))
		case e.Path < previous:
			return engine.Problemf(e.Name.Span, "%s is out of order: it sorts before %s", e.Path, previous)
		}
		previous, seen[e.Path] = e.Path, true
	}
	if end := len(f.Text()); !strings.HasSuffix(f.Text(), "\n") {
		return engine.Problemf(f.Span(end, end), "the manifest does not end in a line break")
	}
	return nil
}
