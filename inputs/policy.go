package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/lockpolicy"
)

// Policy loads the lock policy. It is nil if the repository has none. A policy with faults is not
// nil, but holds nothing: ask its Sound method before concluding that it lacks something.
var Policy = &engine.Loader[*lockpolicy.Policy]{Load: lockpolicy.Load}

// UnderPolicy reports whether the repository has a lock policy, sound or not.
func UnderPolicy(s *engine.Snapshot) bool { return Policy.Get(s) != nil }

// Family loads the files that the lock policy names. It is nil unless there is a sound policy.
var Family = &engine.Loader[*lockpolicy.Family]{Load: func(s *engine.Snapshot) *lockpolicy.Family {
	return lockpolicy.Gather(s, Policy.Get(s))
}}
