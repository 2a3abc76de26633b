// Package general has the rules that hold for every kind of file.
package general

import "github.com/lockcheck/lockcheck/engine"

const category = "general"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		wellFormed,
		urlCredentials,
		unusedIgnore,
		pinKept,
	}
}
