package pdm

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

const create = "pdm lock"

// Tool describes PDM.
var Tool = locks.Tool{
	Name:         "pdm",
	Ecosystem:    pip.Ecosystem,
	Manifests:    []string{python.ProjectName},
	Locks:        []string{"pdm.lock"},
	Create:       create,
	Enforce:      "pdm sync",
	CacheWords:   []string{"pdm"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	p, err := python.Parser.Peek(f)
	return err == nil && p.NeedsNothing() && len(devDependencies(p)) == 0 && p.Tool("pdm").Get("workspace") == nil
}
