// Package checksum has the rules for lists of checksums.
package checksum

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/claims"
)

const category = "checksum"

var settings = []*engine.Setting{claims.Setting}

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		checksumMatch,
		checksumPath,
	}
}
