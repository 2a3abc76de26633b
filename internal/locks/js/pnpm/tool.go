package pnpm

import (
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const workspaceName = "pnpm-workspace.yaml"

// Tool describes pnpm.
var Tool = locks.Tool{
	Name:          "pnpm",
	Ecosystem:     js.Ecosystem,
	Manifests:     []string{js.ManifestName},
	Locks:         []string{"pnpm-lock.yaml"},
	Create:        js.Create("pnpm"),
	Enforce:       "pnpm install --frozen-lockfile",
	CacheWords:    []string{"pnpm"},
	Load:          load,
	LoadManifest:  js.LoadManifest,
	NeedsNothing:  js.NeedsNothing,
	WorkspaceFile: workspaceName,
	Prepare:       lockParser.Prepare,
}
