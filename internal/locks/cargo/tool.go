package cargo

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName = "Cargo.toml"
	create       = "cargo generate-lockfile"
)

// Tool describes Cargo.
var Tool = locks.Tool{
	Name: "cargo",
	Ecosystem: &locks.Ecosystem{
		Name: model.Cargo, Versions: version.SemVer,
		PublicHosts: []string{"crates.io", "index.crates.io", "static.crates.io"},
		ReleasePaths: func(name, version string) []string {
			return []string{"/" + name + "-" + version + ".crate", "/crates/" + name + "/" + version + "/download"}
		},
	},
	Manifests:    []string{manifestName},
	Locks:        []string{"Cargo.lock"},
	Create:       create,
	Enforce:      "cargo fetch --locked",
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
	Prepare:      lockParser.Prepare,
}

func needsNothing(f *engine.File) bool {
	m, err := manifestParser.Peek(f)
	return err == nil && len(m.dependencies) == 0 && m.workspace == nil
}
