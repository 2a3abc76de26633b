package envelope

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Seal is a manifest of the required set as it is now, and what it would change.
type Seal struct {
	Rewrite engine.Rewrite
	Entries int
	// Digest is the name by which an attestation would know it.
	Digest string
	// Same says that the manifest already has these bytes.
	Same bool
	// Changes are sorted by path.
	Changes []Change
	// Omitted says which required files are left out, and why.
	Omitted []Omission
	// Retires says that the attestation names the manifest that this one replaces.
	Retires bool
	// Renew says how to get a new attestation.
	Renew string
	// Ignored has the entries that git ignores, so that no commit will hold them.
	Ignored []string
}

// A Change is an entry that is added, removed or changed. The hash that it lacks is empty.
type Change struct{ Path, Old, New string }

// An Omission is a declared file that a manifest cannot hold.
type Omission struct{ Path, Reason string }

// Seal hashes the required set. It refuses if a file is absent, or if this checkout does not show its content.
func (s Subject) Seal() (*Seal, error) {
	if r := s.judge(readiness()[0], nil); r.State != Met {
		return nil, fmt.Errorf("%s: %s; %s", s.Project.File.Path, r.Reason, r.Next)
	}
	seal := &Seal{Renew: s.reattest(), Rewrite: engine.Rewrite{Path: vaibify.ManifestPath, Old: s.Snapshot.File(vaibify.ManifestPath)}}
	if old := seal.Rewrite.Old; old != nil && old.Target() != "" {
		return nil, fmt.Errorf("%s is a link, and sealing would overwrite %s; remove the link", old.Path, old.Target())
	}
	for _, f := range s.DeclarationsResolve() {
		seal.Omitted = append(seal.Omitted, Omission{f.Subject, "its path keeps a token"})
	}
	required := s.Project.Required(s.Snapshot)
	observed := iter.Map(required, func(file *vaibify.Path) checksum.Observation { return s.observe(file.Path) })

	text, sealed := []byte(vaibify.ManifestHeader+"\n"), map[string]string{}
	var refusals []error
	for i, seen := range observed {
		name := required[i].Path
		if err := refusal(name, seen); err != nil {
			refusals = append(refusals, err)
		} else if seen.State == checksum.Outside {
			seal.Omitted = append(seal.Omitted, Omission{name, "it is a link that leads out of the root"})
		} else {
			text, sealed[name] = append(text, checksum.Line(seen.Digest, name)+"\n"...), seen.Digest
			if !s.shipped(name) && !s.Snapshot.Listed(name) {
				seal.Ignored = append(seal.Ignored, name)
			}
		}
	}
	if len(sealed) == 0 && len(refusals) == 0 {
		refusals = append(refusals, errors.New("the project declares no file, so there is nothing to seal"))
	}
	if len(refusals) > 0 {
		return nil, errors.Join(append(refusals, errors.New("nothing was written"))...)
	}
	seal.Rewrite.Data, seal.Entries, seal.Changes = text, len(sealed), s.changes(sealed)
	seal.Digest = vaibify.ManifestDigest(engine.NewFile(vaibify.ManifestPath, text))
	if old := seal.Rewrite.Old; old != nil {
		seal.Same = vaibify.ManifestDigest(old) == seal.Digest
		seal.Retires = !seal.Same && s.Attestation != nil && s.Attestation.ManifestDigest.Value == vaibify.ManifestDigest(old)
	}
	return seal, nil
}

func refusal(name string, seen checksum.Observation) error {
	switch cause, help := seen.Obstacle(); {
	case seen.State == checksum.Absent:
		return fmt.Errorf("%s is declared, and there is no such file; make it, or drop its declaration", name)
	case cause != "":
		return fmt.Errorf("%s %s; %s", name, cause, help)
	case name == "-" || strings.HasSuffix(name, "\r"):
		return fmt.Errorf("sha256sum would take the name %q for something else; rename the file", name)
	}
	return nil
}

func (s Subject) changes(sealed map[string]string) []Change {
	var changes []Change
	for name, digest := range sealed {
		if entry := s.Pinned(name); entry == nil {
			changes = append(changes, Change{Path: name, New: digest})
		} else if entry.Hash.Digest != digest {
			changes = append(changes, Change{Path: name, Old: entry.Hash.Digest, New: digest})
		}
	}
	if s.Manifest != nil {
		for _, entry := range s.Manifest.Entries {
			if sealed[entry.Path] == "" {
				changes = append(changes, Change{Path: entry.Name.Value, Old: entry.Hash.Digest})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
