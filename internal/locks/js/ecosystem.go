package js

import (
	"path"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

// Ecosystem is that of every JavaScript tool.
var Ecosystem = &locks.Ecosystem{
	Name: model.NPM, Versions: version.SemVer,
	PublicHosts: []string{"*.npmjs.org", "registry.yarnpkg.com"},
	ReleasePaths: func(name, version string) []string {
		return []string{"/" + name + "/-/" + path.Base(name) + "-" + version + ".tgz"}
	},
}

// Create returns the command with which a tool gives a project its first lock.
func Create(tool string) string { return tool + " install" }

// NeedsNothing reports whether a package.json surely asks for no package.
func NeedsNothing(f *engine.File) bool {
	m, err := manifestParser.Peek(f)
	return err == nil && len(m.Dependencies) == 0 && len(m.Workspaces()) == 0
}

// Offers reports whether a package.json, which may be nil, has a name as its own, a command's or a dependency's.
func Offers(f *engine.File, name string) bool {
	if f == nil {
		return false
	}
	m, err := manifestParser.Peek(f)
	return err == nil && (m.Name.Value == name || m.Setting("bin", name) != nil ||
		slices.ContainsFunc(m.Dependencies, func(d Dependency) bool { return d.Name.Value == name }))
}
