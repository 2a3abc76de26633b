// Package lock has the rules that hold for every lock format.
package lock

import "github.com/lockcheck/lockcheck/engine"

const category = "lock"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		hashPresent,
		hashFormat,
		hashStrength,
		exactPin,
		duplicatePin,
		immutableSource,
		trustedSource,
		sourceMatchesName,
		closureComplete,
		strayEntry,
		manifestInSync,
		lockPresent,
		hashAgreement,
		hashStable,
		platformCoverage,
		plainRequirements,
		leftoverLock,
	}
}
