// Package swift finds the archives that the binary targets of Swift packages download.
package swift

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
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
			}
			all = append(all, d)
		}
		declared.Add(&u, all...)
	}
	return u
}
