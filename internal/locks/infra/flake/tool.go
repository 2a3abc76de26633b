package flake

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName = "flake.nix"
	relock       = "nix flake lock"
)

// Tool describes Nix flakes.
var Tool = locks.Tool{
	Name:         "nix",
	Ecosystem:    &locks.Ecosystem{Name: model.Nix, Versions: version.SemVer},
	Manifests:    []string{manifestName},
	Locks:        []string{"flake.lock"},
	Create:       relock,
	Load:         load,
	LoadManifest: loadManifest,
}
