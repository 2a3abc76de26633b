package ion

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

// Tool describes Ion, whose manifest is read only through its lock.
var Tool = locks.Tool{
	Name: "ion",
	Ecosystem: &locks.Ecosystem{
		Name: model.Ion, Versions: version.SemVer,
		HintsOnly: true,
	},
	Locks: LockNames,
	Load:  load,
}
