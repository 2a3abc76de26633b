package model

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
)

// An Ecosystem is a space of package names with its own order of versions.
type Ecosystem string

// The ecosystems.
const (
	PyPI      Ecosystem = "pypi"
	Conda     Ecosystem = "conda"
	NPM       Ecosystem = "npm"
	Cargo     Ecosystem = "cargo"
	Go        Ecosystem = "go"
	RubyGems  Ecosystem = "rubygems"
	Bazel     Ecosystem = "bazel"
	Composer  Ecosystem = "composer"
	Pub       Ecosystem = "pub"
	Hex       Ecosystem = "hex"
	Deno      Ecosystem = "deno"
	Mise      Ecosystem = "mise"
	Nix       Ecosystem = "nix"
	Terraform Ecosystem = "terraform"
	Ion       Ecosystem = "ion"
	Swift     Ecosystem = "swift"
	CocoaPods Ecosystem = "cocoapods"
	Helm      Ecosystem = "helm"
	Maven     Ecosystem = "maven"
	NuGet     Ecosystem = "nuget"
)

// A Lock is a file that fixes the packages of a project.
type Lock struct {
	File *engine.File
	// Format is the tool or standard behind it, in lower case: "pip", "npm", "uv".
	Format    string
	Ecosystem Ecosystem
	Packages  []*Package
	// Manifests are the files that it was made from, each compared with this lock.
	Manifests []*Manifest
	// Stamps are the digests and settings that it recorded of them.
	Stamps []Stamp
	// Layers are the lower locks that it must agree with.
	Layers []Layer
	// Registries are the package sources that it, or its tool's configuration, names.
	Registries []Registry
	// Anchors are the hashes that identify its sources rather than any one package.
	Anchors []Anchor
	// Misreadings are the lines that its tool reads otherwise than they look.
	Misreadings []Misreading
	// Waivers are the settings under which its tool installs a file whatever its hash. Each holds the setting's name.
	Waivers []Text
	// Omitted are the packages that its tool says are needed, and left out.
	Omitted []Text
	// Target spells the interpreters, platforms and dates that it was resolved for, if they decide
	// which files of a release it lists.
	Target string
	// HashScheme names the way in which its hashes were computed, if its tool has several.
	HashScheme Text

	// Relock is the command that brings it up to date, as it is typed at the root, such as "cd api && uv lock".
	Relock string
	// Hashless says that its tool makes hashes optional, and that it was written without them.
	// AddHashes is then the help that adds them.
	Hashless  bool
	AddHashes string
	// AddPlatforms is the help that makes it cover other platforms, if Relock does not.
	AddPlatforms string
	// OneRegistry says that packages normally come from one registry, so that another stands out.
	OneRegistry bool
	// Tidy says that its tool never keeps an entry that no root reaches.
	Tidy bool
	// Mandate is what a lock policy demands of it, or nil if no policy names it.
	Mandate *Mandate
}

// A Mandate holds a lock to the stricter terms of a lock policy.
type Mandate struct {
	// DirectURLs names the only packages that may come from a URL.
	DirectURLs []string
	// Dropped has the editable and unnamed sources that its manifests ask for, if it holds none itself.
	Dropped []*Package
}

// RelockHelp ends a help line with the step that brings the lock up to date.
func (l *Lock) RelockHelp() string {
	if l.Relock == "" {
		return "write " + l.File.Path + " again with the tool that made it"
	}
	return "run `" + l.Relock + "`"
}

// Stale is the [engine.Finding.Cause] of all that [Lock.Relock] repairs.
func (l *Lock) Stale() string { return l.File.Path + " is out of date" }

// Drifted reports whether the lock was made for other requirements than its manifests have.
func (l *Lock) Drifted() bool {
	stale := func(stamp Stamp) bool { return stamp.Recorded.Value != stamp.Actual }
	unmet := func(r Requirement) bool { return r.Fit != Met && r.Fit != Undecided }
	return slices.ContainsFunc(l.Stamps, stale) ||
		slices.ContainsFunc(l.Manifests, func(m *Manifest) bool { return slices.ContainsFunc(m.Requirements, unmet) })
}

// A Leftover is a lock that nothing installs from, since another has taken its place.
type Leftover struct {
	File      *engine.File
	Successor *Lock
	// Why is what shows that, as in "the project declares pnpm".
	Why engine.Note
}

// A Stamp is something that a lock recorded of its manifests as a whole, such as a content hash.
type Stamp struct {
	// What names it, as in "content-hash".
	What     string
	Recorded Text
	// Actual is what the manifests give now. Where a tool has several recipes, it equals Recorded
	// if any of them does.
	Actual string
	// Source is the part of the manifest that it stands for.
	Source engine.Span
	// Soft says that a difference need not break an install, or that the recipe is uncertain.
	Soft bool
	// Help mends a difference, if [Lock.Relock] does not.
	Help string
}

// An Anchor is a hash that identifies a source of packages, or its state.
type Anchor struct {
	// Source names the source, as in "set core".
	Source string
	Hash   Hash
}

// Clauses gives, by a rule's name, the clause that it enforces of a format's own specification.
type Clauses map[string]string

// Cite adds to a rule's message the clause that it enforces, if there is one.
func (c Clauses) Cite(rule, message string) string {
	if c[rule] == "" {
		return message
	}
	return message + " (" + c[rule] + ")"
}

// A Layer ties a lock to a lower one.
type Layer struct {
	Lower *Lock
	// Cumulative says that the upper lock holds every package of the lower one. Otherwise the two
	// need only agree on those that they share.
	Cumulative bool
	// AllHashes says that the lower lock has the hashes for every platform, so that the upper may have no other.
	AllHashes bool
	// Span is where the tie is declared.
	Span engine.Span
}

// A Registry is a place that packages are looked up in.
type Registry struct {
	// URL is a bare host for [UnverifiedRegistry]. It is empty for a [MainRegistry] that is only switched off.
	URL  Text
	Role RegistryRole
	// Ecosystem is set only where it differs from the lock's.
	Ecosystem Ecosystem
	// Names are the scopes, such as "@acme", and the [Source.Registry] names that are bound to it.
	Names []string
}

// RegistryRole says how a registry is used.
type RegistryRole int

// The roles of a registry.
const (
	// MainRegistry supplies all packages but those bound elsewhere.
	MainRegistry RegistryRole = iota
	// BoundRegistry supplies a scope or named packages, or adds files.
	BoundRegistry
	// ExtraRegistry competes with the main one for every name.
	ExtraRegistry
	// UnverifiedRegistry is reached without checking its certificate.
	UnverifiedRegistry
	// HintedRegistry only suggests where to look, and nothing depends on it.
	HintedRegistry
)

// A Misreading is text that a lock's tool understands otherwise than a person would.
type Misreading struct {
	Span engine.Span
	// Subject is the package concerned or, failing that, the kind of misreading.
	Subject       string
	Message, Help string
}
