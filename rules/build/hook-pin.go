package build

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed hook-pin.md
var hookPinDoc string

var hookPin = &engine.Rule{
	Code: "BLD002", Name: "hook-pin", Category: category, Severity: engine.Warning, Caseless: true,
	Summary: "Every repository of pre-commit hooks is pinned to a full commit.",
	Doc:     hookPinDoc,
	Run:     checkHookPin,
}

func checkHookPin(p *engine.Pass) {
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if ref.Kind == model.Hook && !ref.Pinned() {
			p.Report(unpinned(p.Snapshot, ref))
		}
	}
}
