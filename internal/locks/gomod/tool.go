package gomod

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	modName     = "go.mod"
	sumName     = "go.sum"
	workSumName = "go.work.sum"
	tidy        = "go mod tidy"
)

// Tool describes Go modules.
var Tool = locks.Tool{
	Name: "go",
	Ecosystem: &locks.Ecosystem{
		Name: model.Go, Versions: version.SemVer,
		PublicHosts: []string{"*.golang.org"},
		ReleasePaths: func(name, version string) []string {
			return []string{"/" + name + "/@v/" + version + ".zip"}
		},
	},
	Manifests:    []string{modName},
	Locks:        []string{sumName, workSumName},
	OtherLocks:   []string{"*.sum"},
	Create:       tidy,
	Load:         load,
	LoadManifest: loadManifest,
}
