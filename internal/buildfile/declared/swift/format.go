// Package swift finds the archives that the binary targets of Swift packages download.
package swift

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/locks/apple/swiftpm"
)

// Format describes the binary targets of a Package.swift.
var Format = &buildfile.Format{Name: "Swift binary targets", Claims: swiftpm.IsManifest, Usage: read}

const help = "give the target the `checksum:` that `swift package compute-checksum` prints for the file"

func read(s *engine.Snapshot) (u usage.Usage) {
	for _, f := range s.FindBuilt(swiftpm.IsManifest) {
		var all []declared.Declaration
		for _, b := range swiftpm.Binaries(s, f) {
			d := declared.Declaration{URL: b.URL, Computed: b.Computed, Help: help}
			if b.Checksum.Value != "" {
				d.Hash = digest.Hex("sha256", b.Checksum)
			} else {
				d.Slot = slot(b)
			}
			all = append(all, d)
		}
		declared.Add(&u, all...)
	}
	return u
}

// slot is an empty checksum, or else the place after an address that is written out.
func slot(b swiftpm.Binary) model.Slot {
	if at := b.Checksum.Span; at.File != nil && at.Text() == "" {
		return model.Slot{Pin: at}
	} else if at.File != nil || !lookup.Literal(b.URL) {
		return model.Slot{}
	}
	at := b.URL.Span
	lead := strings.TrimRight(at.File.Text()[:at.Start], `" `)
	if !strings.HasSuffix(lead, "url:") {
		return model.Slot{}
	}
	return lookup.Beside(at.File.Span(len(lead)-len("url:"), at.End+len(`"`)), ",", `checksum: "`, `"`)
}
