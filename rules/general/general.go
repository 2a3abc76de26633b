// Package general has the rules that hold for every kind of file.
package general

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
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

// listed names a few things in a sentence, and counts the rest.
func listed(names []string) string {
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > 3 {
		return fmt.Sprintf("%s, %s and %d others", names[0], names[1], len(names)-2)
	}
	return strings.Join(names, ", ")
}
