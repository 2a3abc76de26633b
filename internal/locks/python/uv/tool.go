package uv

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

const (
	lockName = "uv.lock"
	create   = "uv lock"
)

// Tool describes uv.
var Tool = locks.Tool{
	Name:         "uv",
	Ecosystem:    pip.Ecosystem,
	Manifests:    []string{python.ProjectName},
	Locks:        []string{lockName},
	OtherLocks:   []string{"*.py" + scriptSuffix},
	Create:       create,
	Enforce:      "uv sync --locked",
	CacheWords:   []string{"uv"},
	Load:         load,
	LoadManifest: loadManifest,
	NeedsNothing: needsNothing,
	Prepare:      lockParser.Prepare,
}

func needsNothing(f *engine.File) bool {
	p, err := python.Parser.Peek(f)
	return err == nil && p.NeedsNothing() && len(legacyGroup(p)) == 0 && p.Tool("uv").Get("workspace") == nil
}
