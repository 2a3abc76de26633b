package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed published-copy.md
var publishedCopyDoc string

var publishedCopy = &engine.Rule{
	Code: "ENV013", Name: "published-copy", Category: category, Severity: engine.Error, Needs: engine.NeedsRemote,
	Summary:  "An anonymous reader gets these same files from GitHub and from Zenodo.",
	Doc:      publishedCopyDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Level2, online(p, func(s *envelope.Survey) []engine.Finding { return s.PublishedCopies(s.Claimed) }))
	},
}
