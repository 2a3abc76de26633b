package pnpm

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks"
)

// Settings is pnpm's own file of settings.
var Settings = locks.SettingsFile{Name: workspaceName, Get: setting}

// setting returns the value that a pnpm-workspace.yaml gives a key, or "".
func setting(s *engine.Snapshot, f *engine.File, key string) string {
	workspace, _ := workspaceParser.Get(s, f)
	return workspace.Get(key).Value()
}

// WrittenBy8 reports whether a lock is in the format of pnpm 8, which later releases replace.
func WrittenBy8(s *engine.Snapshot, f *engine.File) bool {
	documents, ok := lockParser.Get(s, f)
	return ok && documents[0].prefix != ""
}

// Workspaces returns the globs of the members that a pnpm-workspace.yaml names. The file may be nil.
func Workspaces(s *engine.Snapshot, f *engine.File) []string {
	workspace, _ := workspaceParser.Get(s, f)
	return workspace.Get("packages").Values()
}
