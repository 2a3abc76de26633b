// Package image has the rules for container images.
package image

import "github.com/lockcheck/lockcheck/engine"

const category = "image"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		tagPlusDigest,
		imageLedger,
		imageCurrent,
		trustedRegistry,
	}
}
