// Package ion has the rules that are particular to the ion lock. The lock rules cover the rest.
package ion

import "github.com/lockcheck/lockcheck/engine"

const category = "ion"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		canonicalForm,
		schemaVersion,
		schemaKeys,
		setReferenced,
		mirrorForm,
		requiresAcyclic,
		annotationConsistent,
		fetchAdopted,
		charterMonotonic,
		fetchMatches,
		resolutionStable,
	}
}
