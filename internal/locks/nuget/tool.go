// Package nuget reads packages.lock.json, MSBuild projects, and the other files that name NuGet packages.
package nuget

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	lockName     = "packages.lock.json"
	toolManifest = "dotnet-tools.json"
	packageList  = "packages.config"
	create       = "dotnet restore --use-lock-file"
)

// Tool describes NuGet. A project that has no lock stands in for one, since its versions are all that fixes it.
var Tool = locks.Tool{
	Name: "nuget",
	Ecosystem: &locks.Ecosystem{
		Name:        model.NuGet,
		Versions:    version.Scheme{Compare: order.Compare, Same: sameVersion, Key: normalVersion},
		PublicHosts: []string{"api.nuget.org", "www.nuget.org"},
	},
	Manifests:    []string{"*.csproj", "*.fsproj", "*.vbproj", centralFile},
	Locks:        []string{lockName, "packages.*.lock.json", packageList, toolManifest},
	OtherLocks:   []string{"*.csproj", "*.fsproj", "*.vbproj"},
	Create:       create,
	Enforce:      "dotnet restore --locked-mode",
	Load:         load,
	LoadManifest: loadManifest,
}

// IsProject reports whether a path is that of a project file.
func IsProject(name string) bool {
	return strings.HasSuffix(name, ".csproj") || strings.HasSuffix(name, ".fsproj") || strings.HasSuffix(name, ".vbproj")
}

func load(s *engine.Snapshot, f *engine.File) (lock *model.Lock) {
	switch name := f.Name(); {
	case name == toolManifest:
		lock = loadList(s, f, toolsParser)
	case name == packageList:
		lock = loadList(s, f, packagesParser)
	case IsProject(name):
		lock = loadUnlocked(s, f)
	default:
		lock = loadLock(s, f)
	}
	if lock != nil {
		lock.File, lock.Format, lock.Ecosystem = cmp.Or(lock.File, f), "nuget", model.NuGet
		lock.Registries = sources(s, f.Dir())
	}
	return lock
}

func lower(text model.Text) model.Text {
	text.Value = strings.ToLower(text.Value)
	return text
}
