package npm

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const shrinkwrapName = "npm-shrinkwrap.json"

// Tool describes npm.
var Tool = locks.Tool{
	Name:         "npm",
	Ecosystem:    js.Ecosystem,
	Manifests:    []string{js.ManifestName},
	Locks:        []string{"package-lock.json", shrinkwrapName},
	Create:       js.Create("npm"),
	Enforce:      "npm ci",
	CacheWords:   []string{"npm", "modules"},
	Load:         load,
	LoadManifest: js.LoadManifest,
	NeedsNothing: js.NeedsNothing,
	Prepare:      lockParser.Prepare,
}

// ListsCommands reports whether a file is a lock of npm that would name the commands of its packages.
func ListsCommands(f *engine.File) bool {
	if !slices.Contains(Tool.Locks, f.Name()) {
		return false
	}
	file, err := lockParser.Peek(f)
	return err == nil && file.version >= 2
}
