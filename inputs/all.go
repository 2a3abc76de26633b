package inputs

import (
	"github.com/sourcegraph/conc"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/claims"
	"github.com/lockcheck/lockcheck/internal/results/notebook"
)

// LoadAll loads every kind of input, so that each recognised file has been read and each other one is accounted for.
func LoadAll(s *engine.Snapshot) { Unread.Get(s) }

func loadReadable(s *engine.Snapshot) {
	var group conc.WaitGroup
	group.Go(func() { s.NotePassedOver(mayBeInput) })
	group.Go(func() { Locks.Get(s) })
	group.Go(func() { Manifests.Get(s) })
	group.Go(func() { References.Get(s) })
	group.Go(func() { notebook.Active.Get(s) })
	group.Go(func() { claims.All.Get(s) })
	group.Go(func() { Installs.Get(s) })
	group.Go(func() { Downloads.Get(s) })
	group.Go(func() { Unlocked(s) })
	group.Wait()
}
