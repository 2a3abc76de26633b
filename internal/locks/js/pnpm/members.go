package pnpm

import "github.com/lockcheck/lockcheck/engine"

// Workspaces returns the globs of the members that a pnpm-workspace.yaml names.
func Workspaces(s *engine.Snapshot, f *engine.File) []string {
	workspace, _ := workspaceParser.Get(s, f)
	return workspace.Get("packages").Values()
}
