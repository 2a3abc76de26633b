package conda

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// A Release is what a package's file name says: NAME-VERSION-BUILD.conda or .tar.bz2.
type Release struct{ Name, Version, Build string }

// ReleaseAt reads the file name at the end of a URL or path.
func ReleaseAt(location string) (Release, bool) {
	stem, ok := strings.CutSuffix(python.FileName(location), ".conda")
	if !ok {
		stem, ok = strings.CutSuffix(stem, ".tar.bz2")
	}
	second := strings.LastIndexByte(stem, '-')
	first := strings.LastIndexByte(stem[:max(second, 0)], '-')
	if !ok || first <= 0 {
		return Release{}, false
	}
	return Release{Name: strings.ToLower(stem[:first]), Version: stem[first+1 : second], Build: stem[second+1:]}, true
}

// AddFile gives a conda or PyPI package its one file, with the hashes in a table.
func AddFile(pkg *model.Package, location model.Text, hashes *tree.Node) {
	artifact := model.Artifact{ID: python.FileName(location.Value), URL: location}
	for _, algorithm := range []string{"sha256", "md5"} {
		if node := hashes.Get(algorithm); node.Value() != "" {
			artifact.Hashes = append(artifact.Hashes, digest.Hex(algorithm, node.Text()))
		}
	}
	if _, fragment, _ := location.Cut("#"); len(artifact.Hashes) == 0 && strings.HasPrefix(fragment.Value, "sha256=") {
		fragment, _, _ = fragment.Cut("&")
		artifact.Hashes = []model.Hash{digest.Prefixed(fragment, "=")}
	}
	pkg.Artifacts = []model.Artifact{artifact}
	if pkg.Ecosystem == model.PyPI {
		python.CheckFileNames(pkg)
		return
	}
	release, ok := ReleaseAt(location.Value)
	if !ok {
		return
	}
	pkg.Build = release.Build
	// A channel serves one file name for several platforms, each from its own directory.
	if dirs := strings.Split(location.Value, "/"); len(dirs) > 1 {
		pkg.Artifacts[0].ID = dirs[len(dirs)-2] + "/" + artifact.ID
	}
	if !pkg.Floating && (release.Name != pkg.Name.Value || release.Version != pkg.Version.Value) {
		pkg.Artifacts[0].Mismatch = release.Name + " " + release.Version
	}
}

// IsExact reports whether text names one version.
func IsExact(version string) bool { return version != "" && !strings.ContainsAny(version, "*<>=~^,| ") }
