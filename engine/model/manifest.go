package model

import "github.com/lockcheck/lockcheck/engine"

// A Manifest is a file in which a person asks for packages.
type Manifest struct {
	File         *engine.File
	Ecosystem    Ecosystem
	Requirements []Requirement
	// Registries are the package sources that it names.
	Registries []Registry
	// Tool is the release of its package manager that it asks for, or nil.
	Tool *Package
	// Inherited says that the lock has it through one of its layers, whose own lock answers for it.
	Inherited bool
	// Outdated says that the lock's header shows it was not made from the manifest as that is now.
	Outdated bool
	// Lock is the usual command for giving it a lock. It is empty if it needs none.
	Lock    string
	Clauses Clauses
}

// A Requirement is one thing that a manifest asks for. Fit and what follows are set only where
// the manifest is seen through a lock.
type Requirement struct {
	// Name is normalised as its ecosystem compares names.
	Name Text
	// Wanted is the range, URL or path. It is empty where any version will do.
	Wanted Text
	// Condition is the marker or platform under which it counts, if there is one.
	Condition string

	Fit Fit
	// Locked is the version or source that the lock has for it. For an [Unsatisfied] one it ends the
	// sentence "the lock has …", and so may be words, such as "it only for development".
	Locked Text
	// Recorded is the requirement as the lock remembers it, in formats that do.
	Recorded Text
	// Soft says that a bad fit may have an innocent cause that the repository does not show.
	Soft bool
	// Message says what is wrong, where the usual words for its fit would mislead.
	Message string
	// Help mends a bad fit, if [Lock.Relock] does not.
	Help string
}

// Fit says how a lock answers a requirement.
type Fit int

// The ways in which a requirement can fit.
const (
	// Met means that the lock satisfies it, or rightly leaves it out.
	Met Fit = iota
	// Absent means that the lock lacks it.
	Absent
	// Unsatisfied means that what is locked is not what is wanted.
	Unsatisfied
	// Restated means that what is locked still fits, but was recorded for other text.
	Restated
	// Withdrawn means that only the lock still has it. Name then points into the lock.
	Withdrawn
	// Undecided means that the answer depends on something outside the repository.
	Undecided
)
