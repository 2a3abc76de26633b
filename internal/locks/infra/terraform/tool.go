package terraform

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

const (
	create   = "terraform init"
	lockFile = ".terraform.lock.hcl"
)

// Tool describes Terraform and OpenTofu.
var Tool = locks.Tool{
	Name:         "terraform",
	Ecosystem:    &locks.Ecosystem{Name: model.Terraform, Versions: version.SemVer},
	Manifests:    []string{"*.tf", "*.tf.json", "*.tofu"},
	Locks:        []string{lockFile},
	Create:       create,
	Load:         load,
	LoadManifest: loadManifest,
}
