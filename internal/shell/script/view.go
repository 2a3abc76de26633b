package script

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A View reads a snapshot and remembers what it read, so that work done through it can stand for
// a later snapshot that has the same paths and, of those that it read, the same files.
type View struct {
	// Snapshot is for asking which paths there are. Files are taken from [View.File].
	Snapshot *engine.Snapshot

	generated Generated
	files     map[string]*engine.File
	// effects are what the work told the snapshot, and told has the parser and file of each.
	effects []func(*engine.Snapshot)
	told    map[[2]any]bool
}

// Generated reports whether a tool writes the script at a path. That is not the repository's to change, and is passed over.
type Generated func(s *engine.Snapshot, path string) bool

// NewView returns a view that has read nothing.
func NewView(s *engine.Snapshot, generated Generated) *View {
	return &View{Snapshot: s, generated: generated, files: map[string]*engine.File{}, told: map[[2]any]bool{}}
}

// File returns the file at a path, or nil.
func (v *View) File(name string) *engine.File {
	v.files[name] = v.Snapshot.File(name)
	return v.files[name]
}

// Generated reports whether the script at a path is to be passed over.
func (v *View) Generated(name string) bool { return v.generated(v.Snapshot, name) }

// Get is [engine.Parser.Get] through a view.
func Get[T any](v *View, parser *engine.Parser[T], file *engine.File) (T, bool) {
	if key := [2]any{parser, file}; file != nil && !v.told[key] {
		v.told[key], v.files[file.Path] = true, file
		v.effects = append(v.effects, func(s *engine.Snapshot) { parser.Get(s, file) })
	}
	return parser.Get(v.Snapshot, file)
}

// Reject is [engine.Snapshot.Reject] through a view.
func (v *View) Reject(problem *engine.Problem) {
	v.tell(func(s *engine.Snapshot) { s.Reject(problem) })
}

// Comment is [engine.Snapshot.Comment] through a view.
func (v *View) Comment(at engine.Span) {
	if strings.Contains(at.Text(), ignoreMarker) {
		v.tell(func(s *engine.Snapshot) { s.Comment(at) })
	}
}

func (v *View) tell(effect func(*engine.Snapshot)) {
	v.effects = append(v.effects, effect)
	effect(v.Snapshot)
}

// Close lets go of the snapshot. Only [View.Replay] may be called afterwards.
func (v *View) Close() { v.Snapshot, v.told = nil, nil }

// Replay reports whether another snapshot has the files that the view read and, if so, tells it the same.
func (v *View) Replay(s *engine.Snapshot) bool {
	for name, file := range v.files {
		if s.File(name) != file {
			return false
		}
	}
	for _, effect := range v.effects {
		effect(s)
	}
	return true
}
