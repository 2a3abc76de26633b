package lock

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed plain-requirements.md
var plainRequirementsDoc string

var plainRequirements = &engine.Rule{
	Code: "LCK016", Name: "plain-requirements", Category: category, Severity: engine.Error,
	Summary: "pip reads every line of a lock as it looks.",
	Doc:     plainRequirementsDoc,
	Run:     checkPlainRequirements,
}

func checkPlainRequirements(p *engine.Pass) {
	for _, lock := range inputs.Locks.Get(p.Snapshot) {
		for _, m := range lock.Misreadings {
			p.Report(engine.Finding{Span: m.Span, Subject: m.Subject, Message: m.Message, Help: m.Help})
		}
	}
}
