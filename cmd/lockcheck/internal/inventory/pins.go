// Package inventory lists what a repository builds from, and how that changed between two revisions.
package inventory

import (
	"cmp"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
)

// A Pin is one locked package, or one use of an image, action, hook or include.
type Pin struct {
	// Kind is a package's ecosystem or a reference's kind.
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Build   string `json:"build"`
	Source  string `json:"source"`
	// Grade is how it is pinned: hash, commit, local, none or unknown.
	Grade string `json:"pin"`
	// Hashes are sorted, and hold a commit where that is the pin.
	Hashes []string `json:"hashes"`
	Path   string   `json:"path"`
	Line   int      `json:"line"`

	incidental bool // its tool lists only the hashes that are in use
	// It is made from one of these, whose text may hold secrets.
	pkg *model.Package
	ref *model.Reference
	// at and sourceAt are where its name and its source are written.
	at, sourceAt engine.Span
}

// List returns the pins of the files that the snapshot covers, by place. Secrets are hidden.
func List(s *engine.Snapshot) []Pin { return printable(gather(s)) }

// printable hides the secrets of pins, which is most of the work, and sorts them by place.
func printable(pins []Pin) []Pin {
	iter.ForEach(pins, func(pin *Pin) {
		pin.Line = pin.at.File.Position(pin.at.Start).Line
		pin.Name, pin.Version, pin.Source = pin.at.Redact(pin.Name), pin.at.Redact(pin.Version), pin.sourceAt.Redact(pin.Source)
	})
	slices.SortStableFunc(pins, func(a, b Pin) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	return pins
}

// gather returns the pins with their secrets.
func gather(s *engine.Snapshot) []Pin {
	pins := []Pin{}
	add := func(at engine.Span, pin Pin) {
		if s.Covers(at.File.Path) {
			pin.Path, pin.at = at.File.Path, at
			pins = append(pins, pin)
		}
	}
	for _, lock := range inputs.Locks.Get(s) {
		for _, pkg := range lock.Packages {
			if !pkg.Group {
				add(pkg.Name.Span.Or(lock.File.Whole()), ofPackage(lock, pkg))
			}
		}
	}
	for _, ref := range inputs.References.Get(s) {
		add(ref.Written.Span, ofReference(ref))
	}
	return pins
}

func ofPackage(lock *model.Lock, pkg *model.Package) Pin {
	source := pkg.Source.URL
	if source.Value == "" && len(pkg.Artifacts) > 0 {
		source = pkg.Artifacts[0].URL
	}
	pin := Pin{
		Kind: string(cmp.Or(pkg.Ecosystem, lock.Ecosystem)), Name: pkg.Name.Value, Version: pkg.Version.Value, Build: pkg.Build,
		Source: source.Value, sourceAt: source.Span, Grade: pkg.Pin().String(), Hashes: []string{}, pkg: pkg,
	}
	pin.incidental = slices.ContainsFunc(pkg.Artifacts, func(a model.Artifact) bool { return a.Incidental })
	for hash := range pkg.Hashes() {
		text := hash.String()
		if hash.Fault != "" { // it may be what follows the # in a password
			text = hash.Span.Redact(text)
		}
		pin.Hashes = append(pin.Hashes, text)
	}
	if revision := pkg.Source.Revision.Value; model.IsCommit(revision) {
		pin.Hashes = append(pin.Hashes, "commit:"+revision)
	} else if pin.Version == "" {
		pin.Version = pkg.Source.Revision.Span.Redact(revision)
	}
	slices.Sort(pin.Hashes)
	pin.Hashes = slices.Compact(pin.Hashes)
	return pin
}

func ofReference(ref *model.Reference) Pin {
	pin := Pin{Kind: string(ref.Kind), Name: cmp.Or(ref.Name, ref.Resolved, ref.Written.Value), Version: ref.Tag, Hashes: []string{}, ref: ref}
	grade := model.Unpinned
	switch {
	case ref.Pinned() && model.IsCommit(ref.Digest):
		grade, pin.Hashes = model.PinnedByCommit, []string{"commit:" + ref.Digest}
	case ref.Pinned():
		grade, pin.Hashes = model.PinnedByHash, []string{ref.Digest}
	case ref.Unresolved != "":
		grade = model.PinUnknown
	}
	pin.Grade = grade.String()
	return pin
}
