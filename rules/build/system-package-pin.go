package build

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

//go:embed system-package-pin.md
var systemPackagePinDoc string

var systemPackagePin = &engine.Rule{
	Code: "BLD010", Name: "system-package-pin", Category: category, Severity: engine.Warning, OptIn: true,
	Summary: "Every package of the operating system is installed at a stated version.",
	Doc:     systemPackagePinDoc,
	Run: func(p *engine.Pass) {
		for _, install := range inputs.Installs.Get(p.Snapshot) {
			if install.Ecosystem == model.System {
				p.Report(installFinding(install))
			}
		}
	},
}
