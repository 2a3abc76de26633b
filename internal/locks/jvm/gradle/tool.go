// Package gradle reads Gradle's lockfiles, verification metadata and catalogs, and the literals of its scripts.
package gradle

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

const (
	lockName = "gradle.lockfile"
	// Verification is the path of a build's checksums, from its root.
	Verification = "gradle/verification-metadata.xml"
	writeSums    = "--write-verification-metadata sha256 help"
	writeLocks   = "dependencies --write-locks"
)

// Tool describes Gradle. A script stands in for a lock of the versions that no lockfile holds.
var Tool = locks.Tool{
	Name:         "gradle",
	Ecosystem:    jvm.Ecosystem,
	Manifests:    []string{"*.versions.toml"},
	Locks:        []string{lockName, "*-" + lockName, "gradle/dependency-locks/*.lockfile", Verification, "*.gradle", "*.gradle.kts"},
	Create:       "gradle " + writeLocks,
	Load:         load,
	LoadManifest: loadCatalog,
}

func isScript(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".kts"), ".gradle")
}

func isLockfile(name string) bool {
	return strings.HasSuffix(name, lockName) || strings.HasSuffix(name, ".lockfile") && strings.HasSuffix(path.Dir(name), "gradle/dependency-locks")
}

func load(s *engine.Snapshot, f *engine.File) (lock *model.Lock) {
	switch {
	case jvm.IsResource(s, f.Path):
	case isScript(f.Path):
		lock = repositories.Get(s).loadScript(f)
	case isLockfile(f.Path):
		lock = repositories.Get(s).loadLockfile(f)
	default:
		lock = repositories.Get(s).loadVerification(f)
	}
	if lock != nil {
		lock.File, lock.Format, lock.Ecosystem = f, "gradle", model.Maven
		lock.Registries = append(lock.Registries, model.Registry{Role: model.MainRegistry}) // there is none by default
	}
	return lock
}

// loadCatalog only sees that a catalog can be read. An entry asks for nothing until a script uses it.
func loadCatalog(s *engine.Snapshot, f *engine.File) *model.Manifest {
	if !jvm.IsResource(s, f.Path) {
		catalogParser.Get(s, f)
	}
	return nil
}
