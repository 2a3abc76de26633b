// Package jvm holds what Gradle and Maven share.
package jvm

import (
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

// Ecosystem is that of Maven repositories. A package is named GROUP:ARTIFACT.
var Ecosystem = &locks.Ecosystem{
	Name: model.Maven, Versions: version.Of(semver.Maven),
	PublicHosts: []string{"repo.maven.apache.org", "repo1.maven.org"},
}

// IsSnapshot reports whether a version is one that its publisher overwrites.
func IsSnapshot(version string) bool { return strings.HasSuffix(version, "-SNAPSHOT") }

// SettleSnapshot is the help for such a version.
const SettleSnapshot = "use a release, or the timestamped version of one snapshot"

// IsRange reports whether a version is an interval that holds more than one. [1.2] holds one.
func IsRange(version string) bool {
	low, high, interval := strings.Cut(strings.Trim(version, "[]() "), ",")
	return interval && strings.TrimSpace(low) != strings.TrimSpace(high)
}

// Bare returns the one version of an interval such as [1.2], and any other version as it is.
func Bare(version model.Text) model.Text {
	if !IsRange(version.Value) && strings.HasPrefix(version.Value, "[") {
		version.Value, _, _ = strings.Cut(strings.Trim(version.Value, "[] "), ",")
	}
	return version
}

// Sums are the hashes that a build's file of checksums holds, by NAME:VERSION.
type Sums map[string]*model.Package

// Lend gives a package the hashes that are listed for it, and reports whether it is listed.
// A faulty or weak hash is reported where it is written, and so is not lent.
func (sums Sums) Lend(pkg *model.Package) bool {
	listed := sums[pkg.Name.Value+":"+pkg.Version.Value]
	if listed == nil {
		return false
	}
	for _, artifact := range listed.Artifacts {
		artifact.Hashes = slices.DeleteFunc(slices.Clone(artifact.Hashes), func(h model.Hash) bool { return h.Weak || h.Fault != "" })
		pkg.Artifacts = append(pkg.Artifacts, artifact)
	}
	return true
}
