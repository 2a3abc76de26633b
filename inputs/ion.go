package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/ion"
)

// IonLocks loads every ion lock of schema 2, sorted by path, with what only that format has.
// They are among [Locks] too.
var IonLocks = &engine.Loader[[]*ion.Lock]{Load: func(s *engine.Snapshot) []*ion.Lock {
	return parseEach(s, ion.Parser, s.Find(ion.Named))
}}
