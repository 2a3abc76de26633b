package model

import "github.com/lockcheck/lockcheck/engine"

// A Hash is one digest of an artifact.
type Hash struct {
	// Algorithm is in lower case, as in "sha256". Formats that hash something other than the file
	// have names of their own, as "h1".
	Algorithm string
	// Digest is in the format's own encoding, with hex digits in lower case.
	Digest string
	Span   engine.Span
	// Fault says why the format's tool cannot use the hash. It is empty for a sound one.
	Fault string
	// Weak says that the algorithm is broken and that the format allows a better one.
	Weak bool
}

// String returns the hash as "algorithm:digest".
func (h Hash) String() string { return h.Algorithm + ":" + h.Digest }
