package general

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed unread-input.md
var unreadInputDoc string

var unreadInput = &engine.Rule{
	Code: "GEN004", Name: "unread-input", Category: category, Severity: engine.Warning,
	Summary: "Every file that is known to pull in outside content is read.",
	Doc:     unreadInputDoc,
	Run:     checkUnreadInput,
}

func checkUnreadInput(p *engine.Pass) {
	for _, project := range inputs.Unread.Get(p.Snapshot) {
		p.Report(engine.Finding{
			Span: project.Span, Severity: engine.Unknown, Subject: project.Kind, Related: project.Related,
			Message: project.Message,
			Help:    fmt.Sprintf("check it another way, and then add {rule: unread-input, subject: %q, reason: …} to `ignore` in .lockcheck.yaml", project.Kind),
		})
	}
}
