package model

import (
	"iter"

	"github.com/lockcheck/lockcheck/engine"
)

// A Package is one entry of a lock.
type Package struct {
	// Name is normalised as its ecosystem compares names. For an alias it is the real name.
	// Its span is where a finding about the entry as a whole goes.
	Name    Text
	Version Text
	// Build tells apart the builds of one version, where a registry publishes new ones over time.
	Build string
	// Ecosystem is set only where it differs from the lock's, as for PyPI packages in a conda lock.
	Ecosystem Ecosystem
	// Identity is the same for two entries that may not both be there. It is the install path, or the
	// name with its marker, platform or version. It is empty where repeats are harmless.
	Identity string
	// Condition is the marker or platform under which the entry counts, if there is one.
	Condition string
	// Floating says that Version is a range, a wildcard or missing where it is needed.
	Floating bool
	// Settle is the help that mends a floating version, if locking again does not: a person wrote it, or it is a snapshot.
	Settle string
	// Doubt ends a sentence that says why a [FromPlugin] entry cannot be judged, if no plugin is the cause.
	Doubt string

	Source    Source
	Artifacts []Artifact
	Edges     []Edge
	// Binaries are the commands that it installs, in formats that list them.
	Binaries []string
	// Root says that the entry is wanted for its own sake: the project, a member of its
	// workspace, or a direct dependency where the project has no entry.
	Root bool
	// Group says that it is no package, but a set of them that the lock names, such as an environment.
	Group bool
	// HashOptional says that its tool records no hash for an entry of this kind, so none can be asked for.
	HashOptional bool
	// HashDeferred says that its tool may add a hash only when it installs, so that a lock which it has just written can lack one.
	HashDeferred bool
	// OnePlatform ends a sentence that says why the entry serves one platform only, if that is so.
	OnePlatform string
	// UnhashedBy names the rule that reports why its hashes are missing, if a more specific one does.
	UnhashedBy string
	// AddHash is the help that gives it a missing hash, if writing its entry again does not.
	AddHash string
	// Discard is the help that removes it once it is stray, if locking again does not.
	Discard string
	Clauses Clauses
}

// String returns the name and version, for messages.
func (p *Package) String() string {
	if p.Version.Value == "" {
		return p.Name.Value
	}
	return p.Name.Value + " " + p.Version.Value
}

// A Source is where a package comes from.
type Source struct {
	Kind SourceKind
	// URL is the index, archive, repository or path, where the lock names one.
	URL Text
	// Revision is the commit, branch or tag of a [FromVCS] source.
	Revision Text
	// Tagged says that the package's version stands for one revision, as a release's tag does.
	Tagged bool
	// Hint says that URLs only suggest where to look, and nothing depends on them.
	Hint bool
	// Implied says that the tool's configured registry is meant, so that the URL is left out or is only a name for it.
	Implied bool
	// Registry is the name by which the entry picks one of the configured registries, if it does.
	Registry string
}

// SourceKind says what fixes the content of a package.
type SourceKind int

// The kinds of source.
const (
	// FromRegistry is a release in a registry. It needs a hash.
	FromRegistry SourceKind = iota
	// FromURL is an archive at an address. It needs a hash.
	FromURL
	// FromVCS is a repository, or a forge's archive of one. It needs a full commit or a hash.
	FromVCS
	// FromPath is part of this repository, which is its pin.
	FromPath
	// FromParent is covered by something else, as a bundled package is by its parent's hash, or has
	// nothing to download.
	FromParent
	// FromPlugin is resolved in a way that cannot be judged from the lock.
	FromPlugin
)

// An Artifact is one file that a package can be installed from.
type Artifact struct {
	// ID names the bytes, within the package's name, version and source: a file name, or the
	// format's name for its one archive. It is empty for a set of hashes that names no file.
	ID  string
	URL Text
	// Span is where it is listed, if that is not the package's entry.
	Span engine.Span
	// Hashes are those recorded for it. Any one of them pins it.
	Hashes []Hash
	// Incidental says that its tool lists the file only while something uses it, so that it may come and go.
	Incidental bool
	// Unversioned says that the file does not hold its version, so that another release may have the same one.
	Unversioned bool
	// Mismatch is the name and version that the URL gives, if they are not the package's.
	Mismatch string
}

// An Edge is a package's need for another.
type Edge struct {
	// Name is the dependency as written.
	Name Text
	// Targets are the entries that it resolves to.
	Targets []*Package
	// Refused is the entry that it would get, if that is not what it asks for and so is no target.
	Refused *Package
	Kind    EdgeKind
	// Help mends an edge with no target or too many, if [Lock.Relock] does not.
	Help string
}

// Dangles reports whether the edge needs an entry and has none.
func (e Edge) Dangles() bool {
	return len(e.Targets) == 0 && (e.Kind == NeedsOne || e.Kind == NeedsSome)
}

// EdgeKind says how many targets an edge must have.
type EdgeKind int

// The kinds of edge.
const (
	// NeedsOne must match exactly one entry.
	NeedsOne EdgeKind = iota
	// NeedsSome must match at least one.
	NeedsSome
	// MayDangle need not match any, as an optional peer.
	MayDangle
	// PerPlatform is an optional binary. Without its entry the lock serves fewer platforms.
	PerPlatform
)

// A Pin is how the content of a package is fixed.
type Pin int

// The grades of pin.
const (
	Unpinned Pin = iota
	PinUnknown
	PinnedByHash
	PinnedByCommit
	PinnedLocally
)

// String returns the name that listings use.
func (p Pin) String() string { return [...]string{"none", "unknown", "hash", "commit", "local"}[p] }

// Fixed reports whether the pin fixes the content.
func (p Pin) Fixed() bool { return p >= PinnedByHash }

// Pin returns how the package is pinned. It does not judge whether a hash is well formed.
func (p *Package) Pin() Pin {
	switch {
	case p.Source.Kind == FromPath, p.Source.Kind == FromParent:
		return PinnedLocally
	case len(p.Artifacts) > 0 && p.Unhashed() == nil:
		return PinnedByHash
	case p.Source.Kind == FromVCS && IsCommit(p.Source.Revision.Value):
		return PinnedByCommit
	case p.Source.Kind == FromPlugin:
		return PinUnknown
	}
	return Unpinned
}

// Unhashed returns the first artifact that has no hash, or nil.
func (p *Package) Unhashed() *Artifact {
	for i := range p.Artifacts {
		if len(p.Artifacts[i].Hashes) == 0 {
			return &p.Artifacts[i]
		}
	}
	return nil
}

// Hashes returns the hashes of all artifacts.
func (p *Package) Hashes() iter.Seq[Hash] {
	return func(yield func(Hash) bool) {
		for _, artifact := range p.Artifacts {
			for _, hash := range artifact.Hashes {
				if !yield(hash) {
					return
				}
			}
		}
	}
}

// IsCommit reports whether a revision is a full commit id: 40 or 64 hex digits.
func IsCommit(revision string) bool {
	return (len(revision) == 40 || len(revision) == 64) && IsHex(revision)
}

// IsHex reports whether text has only hex digits, in either case.
func IsHex(text string) bool {
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'f') {
			return false
		}
	}
	return true
}
