// Package locks says what describes a package manager. Each package below it reads the files of
// one and exports its [Tool], and package tools lists them.
package locks

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/version"
)

// A Tool is a package manager: the names of its files, its commands, and its readers.
//
// A name may hold one star, which stands for some text, and may start with directories, as
// "gradle/verification-metadata.xml" would.
type Tool struct {
	Name      string
	Ecosystem *Ecosystem

	// Manifests are the names that LoadManifest reads, the usual one first.
	Manifests []string
	// Locks are the names that the tool looks for, the usual one first.
	Locks []string
	// OtherLocks are names that its locks may have, but other files too. Load tells them apart.
	OtherLocks []string
	// WorkspaceFile lists the members of a workspace, if no manifest does.
	WorkspaceFile string

	// Create is the command that gives a project its first lock. The one that brings a lock up to
	// date may depend on the lock, and so is [model.Lock.Relock].
	Create string
	// Enforce is the command that installs a lock and nothing else. Only an installer needs it.
	Enforce string
	// CacheWords are the lower-case words by which the path of a CI cache shows that it is the tool's.
	CacheWords []string

	// Load returns a lock linked to its manifests, or nil if it is unreadable or no lock after all.
	Load func(*engine.Snapshot, *engine.File) *model.Lock
	// LoadManifest reads a manifest by itself. It returns nil if that is unreadable or another tool's.
	LoadManifest func(*engine.Snapshot, *engine.File) *model.Manifest
	// NeedsNothing reports whether a manifest surely asks for no package. If it is nil, any may.
	NeedsNothing func(*engine.File) bool
	// Prepare parses the usual lock ahead of Load. Only a tool whose locks are large has it.
	Prepare func(*engine.File)
}

// For returns the tool as it works when it is pointed at one manifest and its locks.
func (t Tool) For(manifest string, locks ...string) Tool {
	t.Manifests, t.Locks = []string{manifest}, locks
	return t
}

// An Ecosystem is what holds for a space of package names, whichever tool installs from it.
type Ecosystem struct {
	Name     model.Ecosystem
	Versions version.Scheme
	// PublicHosts are the names of the registry that is used when nothing names another, the usual one first.
	// One that starts with a star stands for any host of that domain.
	PublicHosts []string
	// HintsOnly says that its locks only suggest hosts, so that it needs no list of trusted ones.
	HintsOnly bool
	// ReleasePaths returns the ends of the paths under which registries serve a release. It may be nil.
	ReleasePaths func(name, version string) []string
}

// A SettingsFile is a kind of file in which a project configures a tool. Which directories count,
// and in what order, depends on the command, and so is for the installer to say.
type SettingsFile struct {
	Name string
	// Get returns the value of a key, or "". The file may be nil.
	Get func(s *engine.Snapshot, f *engine.File, key string) string
}
