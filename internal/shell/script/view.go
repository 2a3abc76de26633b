package script

import "github.com/lockcheck/lockcheck/engine"

// A View is a snapshot as the shell sees it.
type View struct {
	*engine.Snapshot
	generated Generated
}

// Generated reports whether a tool writes the script at a path. That is not the repository's to change, and is passed over.
type Generated func(s *engine.Snapshot, path string) bool

// NewView returns a view of a snapshot.
func NewView(s *engine.Snapshot, generated Generated) *View { return &View{s, generated} }

// Generated reports whether the script at a path is to be passed over.
func (v *View) Generated(name string) bool { return v.generated(v.Snapshot, name) }

// Close lets go of the snapshot, which a job that is kept for later ones would otherwise keep alive.
func (v *View) Close() { v.Snapshot = nil }
