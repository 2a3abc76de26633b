package checksum

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/claims"
)

//go:embed checksum-path.md
var checksumPathDoc string

var checksumPath = &engine.Rule{
	Code: "SUM002", Name: "checksum-path", Category: category, Severity: engine.Error,
	Summary:  "Every path in a checksum list lies inside the root, and is listed once.",
	Doc:      checksumPathDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		for _, claim := range claims.All.Get(p.Snapshot) {
			for _, finding := range claim.BadPaths(p.Snapshot) {
				p.Report(finding)
			}
		}
	},
}
