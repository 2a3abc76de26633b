package lock

import (
	_ "embed"
	"fmt"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/leftover"
)

//go:embed leftover-lock.md
var leftoverLockDoc string

var leftoverLock = &engine.Rule{
	Code: "LCK017", Name: "leftover-lock", Category: category, Severity: engine.Warning,
	Summary:  "A project keeps no lock that another has replaced.",
	Doc:      leftoverLockDoc,
	Settings: []*engine.Setting{leftover.Used},
	Run:      checkLeftoverLock,
}

func checkLeftoverLock(p *engine.Pass) {
	for _, l := range inputs.Leftovers.Get(p.Snapshot) {
		p.Report(engine.Finding{
			Span: l.File.Whole(), Subject: l.File.Path, Related: []engine.Note{l.Why},
			Message: fmt.Sprintf("%s is left over: %s, and nothing here installs from this lock, so it is not checked", l.File.Path, l.Why.Message),
			Help:    fmt.Sprintf("delete %s, since %s takes its place; if something does install from it, list it in settings.leftover-lock.used", l.File.Path, l.Successor.File.Path),
		})
	}
}
