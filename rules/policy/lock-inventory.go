package policy

import (
	_ "embed"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/imageledger"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed lock-inventory.md
var lockInventoryDoc string

var lockInventory = &engine.Rule{
	Code: "POL004", Name: "lock-inventory", Category: category, Severity: engine.Error,
	Summary:  "The files that the lock policy names are there, and it names every file that it watches.",
	Doc:      lockInventoryDoc,
	Settings: settings,
	Run:      withFamily(checkLockInventory),
}

func checkLockInventory(p *engine.Pass, family *lockpolicy.Family) {
	for _, absent := range family.Absent {
		path := absent.Path.Value
		finding := engine.Finding{Span: absent.Path.Span, Subject: path, Message: path + " does not exist", Help: "create it, or correct the path"}
		switch {
		case absent.Generated && family.Compiler != "":
			finding.Help = writeHelp
		case strings.Contains(path, "://"), strings.HasPrefix(path, "/"), strings.HasPrefix(path, "../"):
			finding.Message, finding.Help = path+" is outside the repository, so no lock can record it", "commit a copy, and include that"
		}
		p.Report(finding)
	}
	if len(family.Watch) == 0 {
		return
	}
	ledger := imageledger.Setting.Get(p.Snapshot).Word
	unnamed := func(path string) bool {
		return engine.MatchAny(family.Watch, path) && !family.Names(path) && path != ledger
	}
	for _, file := range p.Snapshot.Find(unnamed) {
		p.Report(engine.Finding{
			Span: file.Whole(), Subject: file.Path,
			Message: "the lock policy watches this file, but has it as no input, output or supplement",
			Help:    "add it to a lock's inputs, or delete it, or narrow `watch`",
			Related: []engine.Note{{Span: family.At("watch"), Message: "the files that are watched"}},
		})
	}
}
