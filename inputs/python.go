package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/conda/pixi"
	"github.com/lockcheck/lockcheck/internal/locks/python/pdm"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
)

// loadPyproject reads a pyproject.toml as the tool that it has a table for, or else as uv, which needs none.
func loadPyproject(s *engine.Snapshot, f *engine.File) *model.Manifest {
	for _, load := range []func(*engine.Snapshot, *engine.File) *model.Manifest{poetry.LoadManifest, pixi.LoadManifest, pdm.LoadManifest} {
		if m := load(s, f); m != nil {
			return m
		}
	}
	return uv.LoadManifest(s, f)
}
