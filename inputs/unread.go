package inputs

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/fetch/unread"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/runners"
)

// An UnreadProject is the files of one kind, at and below one directory, that pull in outside content and have no reader.
type UnreadProject struct {
	Kind string
	// Span is in the topmost file, where it shows that it pulls something in.
	Span engine.Span
	// Related has the other files, or the command that runs a script.
	Related []engine.Note
}

// Unread loads what is known to pull in outside content and is not read. Each project is one unknown input.
var Unread = &engine.Loader[[]UnreadProject]{Load: loadUnread}

func loadUnread(s *engine.Snapshot) []UnreadProject {
	files := s.FindBuilt(unread.Named)
	loadReadable(s)
	read := s.Recognised() // a file may have a name from the table and yet be included by one that is read
	files = slices.DeleteFunc(files, func(f *engine.File) bool { _, found := slices.BinarySearch(read, f.Path); return found })

	var projects []UnreadProject
	for _, p := range append(unread.Projects(files, Locks.Get(s)), unread.Scripts(s, Commands.Get(s))...) {
		project := UnreadProject{Kind: p.Kind, Span: p.Span}
		for i, f := range p.Files {
			if s.NoteUnread(f, p.Kind); i > 0 {
				project.Related = append(project.Related, engine.Note{Span: f.Whole(), Message: "not read either"})
			}
		}
		if p.Run != nil {
			project.Related = append(project.Related, engine.Note{Span: p.Run.Span, Message: "run here"})
		}
		s.Tally(engine.Input{Span: p.Span, Name: p.Kind, State: engine.InputUnknown})
		projects = append(projects, project)
	}
	return projects
}

// claimed reports whether a reader takes a file by its name alone.
func claimed(name string) bool {
	return tools.Claims(name) || tools.ForManifest(name) != nil || runners.All.Naming(name) != nil ||
		slices.ContainsFunc(buildFormats, func(f *buildfile.Format) bool { return f.Claims(name) })
}

// mayBeInput reports whether a file would be read, or named as unread, if it lay elsewhere.
func mayBeInput(name string) bool {
	return claimed(name) || pip.Named(name) || unread.Named(name) || strings.HasSuffix(name, ".sh")
}
