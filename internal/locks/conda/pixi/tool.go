package pixi

import (
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

const create = "pixi lock"

// Tool describes pixi.
var Tool = locks.Tool{
	Name:         "pixi",
	Ecosystem:    conda.Ecosystem,
	Manifests:    []string{manifestName, python.ProjectName},
	Locks:        []string{"pixi.lock"},
	Create:       create,
	Load:         load,
	LoadManifest: loadManifest,
}
