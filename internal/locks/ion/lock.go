// Package ion reads and writes the ion lock, schema 2, and reads the roots of its graph from the
// atom's manifest.
package ion

import (
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// LockNames are the names that a lock can have, the usual one first.
var LockNames = []string{"atom.lock", "ion.lock"}

// Locks loads every lock of schema 2, sorted by path, with what only this format has.
var Locks = &engine.Loader[[]*Lock]{Load: func(s *engine.Snapshot) []*Lock {
	return format.ParseEach(s, Parser, s.Find(func(name string) bool { return slices.Contains(LockNames, path.Base(name)) }))
}}

// FetchPrefix starts an edge to a fetch entry.
const FetchPrefix = "fetch."

// A Lock is the content of a lock, in the order of its file. A field that is missing or of the
// wrong type is zero, and has its fault.
type Lock struct {
	File    *engine.File
	Sets    []Set
	Deps    []Dep
	Fetches []Fetch
	// Faults are where its keys depart from the schema.
	Faults []Fault

	gapped bool // an entry or an edge could not be read, so the graph is not the whole one
}

// A Set is a source of atoms.
type Set struct {
	Alias                         model.Text
	Anchor, CharterHead, Snapshot model.Text
	Mirrors                       []model.Text
	// MirrorsKey is where the list of mirrors is.
	MirrorsKey engine.Span
}

// A Dep pins one atom of a set.
type Dep struct {
	Set, Label       model.Text
	Publish, Version model.Text
	Requires         []model.Text
}

// Edge returns the text by which a dep is required.
func (d Dep) Edge() string { return d.Set.Value + "." + d.Label.Value }

// A Fetch pins a payload. Its URL is only a hint.
type Fetch struct {
	Name, Digest, URL model.Text
}

// Edge returns the text by which a fetch entry is required.
func (f Fetch) Edge() string { return FetchPrefix + f.Name.Value }

// A Fault is one departure from the schema.
type Fault struct {
	Span engine.Span
	// Subject is the dotted path of the key.
	Subject       string
	Message, Help string
	// Soft says that ion accepts it, although its specifications do not.
	Soft bool
}

// Invalid returns the first fault that is not soft, or nil. A lock that has one must not be
// encoded, since that could drop data.
func (l *Lock) Invalid() *Fault {
	if i := slices.IndexFunc(l.Faults, func(f Fault) bool { return !f.Soft }); i >= 0 {
		return &l.Faults[i]
	}
	return nil
}

// Required returns the text of every edge. A fetch entry is live if its own is among them.
func (l *Lock) Required() map[string]bool {
	required := map[string]bool{}
	for _, dep := range l.Deps {
		for _, edge := range dep.Requires {
			required[edge.Value] = true
		}
	}
	return required
}
