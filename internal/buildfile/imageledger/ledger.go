// Package imageledger reads and rewrites the image ledger: the one list of the images that a
// repository may use, each with the digests of its index and its platforms.
package imageledger

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

const schema = 1

// A Ledger is an image ledger.
type Ledger struct {
	File    *engine.File
	Entries []*Entry
	// Faults are the places at which it departs from its schema.
	Faults []Fault

	foreign         bool
	byTag, byDigest map[[2]string]*Entry
	images          engine.Span
}

// An Entry is one tag of one image.
type Entry struct {
	Reference, Digest model.Text
	// Source is the image's name, spelt out. It is empty if the reference is at fault.
	Source, Tag string
	Platforms   []Platform
	// Faulty says that the entry has a fault, and so proves nothing.
	Faulty bool

	span engine.Span
}

// A Platform is one child of an index.
type Platform struct{ Name, Digest model.Text }

// A Fault is one departure from the schema.
type Fault struct {
	Span             engine.Span
	Subject, Message string
}

// Setting names the ledger.
var Setting = &engine.Setting{
	Owner: "image", Key: "ledger", Kind: engine.PathSetting, Default: engine.Value{Word: "requirements/image-lock.json"},
	Doc: "The file that lists every image that the repository may use, with its digests.",
}

var parser = &engine.Parser[*Ledger]{Parse: parse}

// File returns the repository's ledger, readable or not, or nil if it has none.
func File(s *engine.Snapshot) *engine.File {
	if Foreign(s) != nil {
		return nil
	}
	return s.File(Setting.Get(s).Word)
}

// Foreign returns the file at the ledger's path if it is another tool's, and otherwise nil.
func Foreign(s *engine.Snapshot) *engine.File {
	if l, ok := parser.Get(s, s.File(Setting.Get(s).Word)); ok && l.foreign {
		return l.File
	}
	return nil
}

// Load returns the repository's ledger, or nil if it has none that can be read.
func Load(s *engine.Snapshot) *Ledger {
	l, _ := parser.Get(s, File(s))
	return l
}

// Find returns the entry for a tag of an image whose name is spelt out, or nil.
func (l *Ledger) Find(source, tag string) *Entry {
	if l == nil {
		return nil
	}
	return l.byTag[[2]string{source, tag}]
}

// FindDigest returns an entry that gives an image a digest, or nil.
func (l *Ledger) FindDigest(source, digest string) *Entry {
	return l.byDigest[[2]string{source, digest}]
}

// Unused returns the entries that no reference names. One with a digest and no tag names each entry of its image.
func (l *Ledger) Unused(references []*model.Reference) []*Entry {
	used := map[[2]string]bool{}
	for _, ref := range references {
		if ref.Tag == "" && ref.Digest == "" {
			used[[2]string{ref.Source, "latest"}] = true
		} else {
			used[[2]string{ref.Source, ref.Tag}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool {
		return e.Faulty || used[[2]string{e.Source, e.Tag}] || used[[2]string{e.Source, ""}]
	})
}
