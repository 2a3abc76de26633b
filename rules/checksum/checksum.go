// Package checksum has the rules for lists of checksums.
package checksum

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

const category = "checksum"

var settings = []*engine.Setting{inputs.ChecksumFiles}

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		checksumMatch,
		checksumPath,
	}
}
