// Package rules lists the rules that come with lockcheck. Each category has a package below it,
// which is no part of the public API.
package rules

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/rules/build"
	"github.com/lockcheck/lockcheck/rules/checksum"
	"github.com/lockcheck/lockcheck/rules/envelope"
	"github.com/lockcheck/lockcheck/rules/general"
	"github.com/lockcheck/lockcheck/rules/image"
	"github.com/lockcheck/lockcheck/rules/ion"
	"github.com/lockcheck/lockcheck/rules/lock"
	"github.com/lockcheck/lockcheck/rules/notebook"
	"github.com/lockcheck/lockcheck/rules/policy"
)

// All returns every rule, by category and code.
func All() []*engine.Rule {
	return slices.Concat(
		general.Rules(),
		lock.Rules(),
		policy.Rules(),
		image.Rules(),
		build.Rules(),
		ion.Rules(),
		notebook.Rules(),
		checksum.Rules(),
		envelope.Rules(),
	)
}
