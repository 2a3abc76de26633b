// Package general has the rules that hold for every kind of file.
package general

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/words"
)

const category = "general"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		wellFormed,
		urlCredentials,
		unusedIgnore,
		unreadInput,
		pinKept,
		versionOnly,
		strayConfig,
	}
}

// listed names a few things in a sentence, each once.
func listed(names []string) string {
	return words.Few(slices.Compact(slices.Sorted(slices.Values(names))), 3)
}
