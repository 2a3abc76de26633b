package condalock

import (
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
)

// Tool describes conda-lock.
var Tool = locks.Tool{
	Name:         "conda-lock",
	Ecosystem:    conda.Ecosystem,
	Manifests:    []string{"environment.yml", "environment.yaml"},
	Locks:        []string{usualName},
	OtherLocks:   []string{"conda-lock*.yml", "conda-lock*.yaml", "*conda-lock.yml", "*conda-lock.yaml"},
	Create:       conda.Create,
	Load:         load,
	LoadManifest: conda.LoadManifest,
}
