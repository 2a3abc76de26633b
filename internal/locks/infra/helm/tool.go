// Package helm reads the dependencies of a Helm chart, and their lock.
package helm

import (
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	chartName = "Chart.yaml"
	lockName  = "Chart.lock"
	// A chart of apiVersion v1 keeps its dependencies in files of their own.
	oldListName = "requirements.yaml"
	oldLockName = "requirements.lock"
	create      = "helm dependency update"
)

// Tool describes Helm.
var Tool = locks.Tool{
	Name:         "helm",
	Ecosystem:    &locks.Ecosystem{Name: model.Helm, Versions: version.SemVer},
	Manifests:    []string{chartName},
	Locks:        []string{lockName},
	OtherLocks:   []string{oldLockName},
	Create:       create,
	Enforce:      "helm dependency build",
	Load:         load,
	LoadManifest: loadManifest,
}

// LockOf returns the path of the lock beside a Chart.yaml, or "".
func LockOf(s *engine.Snapshot, chart *engine.File) string {
	for _, name := range []string{lockName, oldLockName} {
		if name = path.Join(chart.Dir(), name); s.Listed(name) {
			return name
		}
	}
	return ""
}

func relock(f *engine.File) string { return create + " " + locks.Quote(f.Dir()) }
