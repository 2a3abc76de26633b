package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

// UnderPolicy reports whether the repository has a lock policy, sound or not. Another tool's is none.
func UnderPolicy(s *engine.Snapshot) bool {
	policy := lockpolicy.Load.Get(s)
	return policy != nil && !policy.Foreign
}
