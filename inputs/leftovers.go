package inputs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/leftover"
)

// Leftovers loads the locks that nothing installs from, since another has taken their place. [Locks] leaves them out.
var Leftovers = &engine.Loader[[]model.Leftover]{Load: func(s *engine.Snapshot) []model.Leftover {
	return leftover.Find(s, lockFiles.Get(s), everyLock.Get(s), Commands, InstallRuns)
}}

func isLeftover(s *engine.Snapshot, f *engine.File) bool {
	return slices.ContainsFunc(Leftovers.Get(s), func(l model.Leftover) bool { return l.File == f })
}
