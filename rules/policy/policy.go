// Package policy has the rules for layered Python locks.
package policy

import "github.com/lockcheck/lockcheck/engine"

const category = "policy"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		cumulativeSubset,
		sharedPin,
	}
}
