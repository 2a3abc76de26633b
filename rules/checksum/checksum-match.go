package checksum

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/claims"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

//go:embed checksum-match.md
var checksumMatchDoc string

var checksumMatch = &engine.Rule{
	Code: "SUM001", Name: "checksum-match", Category: category, Severity: engine.Error,
	Summary:  "Every file in a checksum list has the hash that the list gives.",
	Doc:      checksumMatchDoc,
	Settings: settings,
	Run:      checkChecksumMatch,
}

func checkChecksumMatch(p *engine.Pass) {
	for _, claim := range claims.All.Get(p.Snapshot) {
		for _, finding := range claim.Mismatches(p.Snapshot) {
			if claim.File.Path != vaibify.ManifestPath || !forbidden(p, finding.Subject) {
				p.Report(finding)
			}
		}
	}
}

// forbidden reports whether checksum-complete asks for a manifest's entry to be removed, whatever its hash.
func forbidden(p *engine.Pass, name string) bool {
	if !vaibify.Unpinnable(name) || !p.Running("checksum-complete") {
		return false
	}
	candidates := envelope.Candidates(p.Snapshot)
	return len(candidates) > 0 && candidates[0].Claimed >= envelope.Ready
}
