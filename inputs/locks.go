// Package inputs is what rules ask for: the locks, manifests and references of a snapshot.
// It knows which file is in which format. Each input is loaded once, when a rule first gets it.
package inputs

import (
	"cmp"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// Locks loads every lock that can be read and is none of the [Leftovers], linked to its manifests and sorted by path.
var Locks = &engine.Loader[[]*model.Lock]{Load: func(s *engine.Snapshot) []*model.Lock {
	locks := slices.DeleteFunc(slices.Clone(everyLock.Get(s)), func(lock *model.Lock) bool { return isLeftover(s, lock.File) })
	for _, lock := range locks {
		tallyLock(s, lock)
	}
	return locks
}}

// lockFiles loads the files that may be locks. The largest goes first, or the other cores would wait for it.
var lockFiles = &engine.Loader[[]*engine.File]{Load: func(s *engine.Snapshot) []*engine.File {
	files := s.Find(func(name string) bool { return tools.ForLock(name) != nil })
	slices.SortStableFunc(files, func(a, b *engine.File) int { return cmp.Compare(b.Size(), a.Size()) })
	return files
}}

var everyLock = &engine.Loader[[]*model.Lock]{Load: loadLocks}

func loadLocks(s *engine.Snapshot) []*model.Lock {
	load := func(f **engine.File) *model.Lock { return tools.ForLock((*f).Path).Load(s, *f) }
	locks := iter.Map(lockFiles.Get(s), load)
	locks = append(locks, iter.Map(reachedLocks.Get(s), load)...)
	locks = slices.DeleteFunc(locks, func(lock *model.Lock) bool { return lock == nil })
	locks = append(understood(s, locks), pipLocks(s)...)
	slices.SortStableFunc(locks, func(a, b *model.Lock) int { return cmp.Compare(a.File.Path, b.File.Path) })
	return locks
}
