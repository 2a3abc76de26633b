package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed image-archived.md
var imageArchivedDoc string

var imageArchived = &engine.Rule{
	Code: "ENV005", Name: "image-archived", Category: category, Severity: engine.Error,
	Summary:  "The deposit record is for the pinned image, and the deposit is permanent.",
	Doc:      imageArchivedDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Ready, subject.DepositCovers)
		check(p, envelope.Attested, subject.ImageDeposited, subject.ArchivesPermanent)
	},
}
