package envelope

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
)

//go:embed project-valid.md
var projectValidDoc string

var projectValid = &engine.Rule{
	Code: "ENV001", Name: "project-valid", Category: category, Severity: engine.Error,
	Summary:  "Every project loads, its tokens resolve, and a rerun would accept it.",
	Doc:      projectValidDoc,
	Settings: settings,
	Run: func(p *engine.Pass) {
		check(p, envelope.Project, subject.ProjectChosen)
		checkEach(p, envelope.Project, subject.ProjectLoads, subject.TokensResolve)
		check(p, envelope.Ready, subject.Rerunnable)
		if !p.Running("checksum-complete") {
			check(p, envelope.Ready, subject.DeclarationsResolve)
		}
	},
}
