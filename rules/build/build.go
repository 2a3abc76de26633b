// Package build has the rules for what CI jobs, image builds and scripts fetch.
package build

import "github.com/lockcheck/lockcheck/engine"

const category = "build"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		actionPin,
		hookPin,
		lockedInstall,
		verifiedDownload,
		pinAgreement,
		lockPath,
		lateInstall,
		cacheKey,
		unmaskedGate,
		systemPackagePin,
		pinCurrent,
	}
}
