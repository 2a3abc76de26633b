// Package mix reads mix.lock and mix.exs, the files of Elixir's build tool. It runs no Elixir.
package mix

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	manifestName = "mix.exs"
	create       = "mix deps.get"
	publicRepo   = "hexpm"
)

// Tool describes Mix.
var Tool = locks.Tool{
	Name:         "mix",
	Ecosystem:    &locks.Ecosystem{Name: model.Hex, Versions: version.SemVer, PublicHosts: []string{"repo.hex.pm"}},
	Manifests:    []string{manifestName},
	Locks:        []string{"mix.lock"},
	Create:       create,
	Enforce:      create + " --check-locked",
	CacheWords:   []string{"mix"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	m, err := manifestParser.Peek(f)
	return err == nil && len(m.dependencies) == 0 && m.unread.File == nil && m.apps == ""
}
