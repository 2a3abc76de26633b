package js

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/digest"
)

// tool returns the package manager that the manifest asks Corepack for, as in "pnpm@10.5.1+sha512.cdbc…", or nil.
func (m *Manifest) tool() *model.Package {
	name, wanted, _ := m.Setting("packageManager").Text().Cut("@")
	if declared := m.Setting("devEngines", "packageManager"); name.Value == "" {
		name, wanted = declared.Get("name").Text(), declared.Get("version").Text()
	}
	if name.Value == "" {
		return nil
	}
	version, hash, hashed := wanted.Cut("+")
	if !hashed {
		version, hash, hashed = wanted.Cut("#") // after an address
	}
	tool := &model.Package{Name: name, Version: version}
	if hashed {
		tool.Artifacts = []model.Artifact{{ID: "tarball", Hashes: []model.Hash{digest.Prefixed(hash, ".")}}}
	}
	return tool
}
