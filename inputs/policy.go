package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

// UnderPolicy reports whether the repository has a lock policy, sound or not.
func UnderPolicy(s *engine.Snapshot) bool { return lockpolicy.Load.Get(s) != nil }
