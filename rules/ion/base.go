package ion

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
	"github.com/lockcheck/lockcheck/rules/internal/history"
)

// predecessors maps each lock to what it was at the base, if there is a base and it could be read there.
func predecessors(p *engine.Pass) map[*ion.Lock]*ion.Lock {
	if p.Base == nil {
		return nil
	}
	place := func(l *ion.Lock) history.Place { return history.Place{Path: l.File.Path} }
	return history.Predecessors(ion.Locks.Get(p.Snapshot), ion.Locks.Get(p.Base), place)
}

// baseFile returns the lock that the base had in the same directory, readable or not.
func baseFile(p *engine.Pass, lock *ion.Lock) *engine.File {
	file := p.Base.File(lock.File.Path)
	for _, name := range ion.LockNames {
		file = cmp.Or(file, p.Base.Beside(lock.File, name))
	}
	return file
}

// anchorsOf maps each alias of a lock to its set's anchor.
func anchorsOf(lock *ion.Lock) map[string]string {
	anchors := map[string]string{}
	for _, set := range lock.Sets {
		anchors[set.Alias.Value] = set.Anchor.Value
	}
	return anchors
}
