package conda

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

// Ecosystem is that of conda-lock and pixi.
var Ecosystem = &locks.Ecosystem{Name: model.Conda, Versions: version.Conda}

// Create is the command that locks an environment.
const Create = "conda-lock lock"
