package poetry

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

const create = "poetry lock"

// Tool describes Poetry.
var Tool = locks.Tool{
	Name:         "poetry",
	Ecosystem:    pip.Ecosystem,
	Manifests:    []string{python.ProjectName},
	Locks:        []string{"poetry.lock"},
	Create:       create,
	Enforce:      "poetry install",
	CacheWords:   []string{"pypoetry"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
	Prepare:      lockParser.Prepare,
}

func needsNothing(f *engine.File) bool {
	p, err := python.Parser.Peek(f)
	return err == nil && p.NeedsNothing() && len(ownDependencies(p)) == 0
}
