package lock

import (
	"iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

// packages yields every entry of every lock.
func packages(p *engine.Pass) iter.Seq2[*model.Lock, *model.Package] {
	return func(yield func(*model.Lock, *model.Package) bool) {
		for _, lock := range inputs.Locks.Get(p.Snapshot) {
			for _, pkg := range lock.Packages {
				if !yield(lock, pkg) {
					return
				}
			}
		}
	}
}

// rewriteEntry is the help for a damaged entry. Tools copy an entry that is already there, so
// locking again is not enough.
func rewriteEntry(lock *model.Lock) string {
	return "restore the entry from history, or remove it and " + lock.RelockHelp()
}
