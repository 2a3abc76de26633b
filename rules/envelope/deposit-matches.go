package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed deposit-matches.md
var depositMatchesDoc string

var depositMatches = &engine.Rule{
	Code: "ENV012", Name: "deposit-matches", Category: category, Severity: engine.Error, Needs: engine.NeedsRemote,
	Summary:  "The image's deposit is public, and is the one that is recorded.",
	Doc:      depositMatchesDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Ready, online(p, (*envelope.Survey).DepositMatches))
	},
}
