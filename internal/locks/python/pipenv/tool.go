package pipenv

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

const (
	manifestName = "Pipfile"
	create       = "pipenv lock"
)

// Tool describes Pipenv.
var Tool = locks.Tool{
	Name:         "pipenv",
	Ecosystem:    pip.Ecosystem,
	Manifests:    []string{manifestName},
	Locks:        []string{"Pipfile.lock"},
	Create:       create,
	Enforce:      "pipenv sync",
	CacheWords:   []string{"pipenv"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
}

func needsNothing(f *engine.File) bool {
	p, err := pipfileParser.Peek(f)
	return err == nil && len(p.dependencies) == 0
}
