package inputs

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/fetch/unread"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/runners"
)

// An UnreadProject is the files of one kind, at and below one directory, that pull in outside content and have no reader.
type UnreadProject struct {
	Kind string
	// Message says what is not read.
	Message string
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
	isRead := func(f *engine.File) bool { _, found := slices.BinarySearch(read, f.Path); return found }
	settings := slices.DeleteFunc(slices.Concat(otherYAML.Get(s), s.FindBuilt(unread.MayDeploy)), func(f *engine.File) bool {
		return isRead(f) || unread.Named(f.Path)
	})
	files = slices.DeleteFunc(files, func(f *engine.File) bool { return isRead(f) || installedByConda(s, f) })
	all := slices.Concat(unread.Projects(files, Locks.Get(s)), unread.Scripts(s, Commands.Get(s)),
		unread.Images(s, settings), unread.Testcontainers(s, read), unread.Pages(s.FindBuilt(unread.IsPage)))

	var projects []UnreadProject
	for _, p := range all {
		project := UnreadProject{Kind: p.Kind, Span: p.Span, Message: p.Message}
		if p.Message == "" {
			project.Message = "lockcheck does not read this kind of file (" + p.Kind + "), so what it fetches may not be pinned"
		}
		also := "here too"
		if !p.Read {
			also = "not read either"
			for _, at := range append(p.Others, p.Span) {
				s.NoteUnread(at.File, p.Kind)
			}
		}
		for _, at := range p.Others {
			project.Related = append(project.Related, engine.Note{Span: at, Message: also})
		}
		if p.Run != nil {
			project.Related = append(project.Related, engine.Note{Span: p.Run.Span, Message: "run here"})
		}
		s.Tally(engine.Input{Span: p.Span, Name: p.Kind, State: engine.InputUnknown, Kind: "unread"})
		projects = append(projects, project)
	}
	return projects
}

// installedByConda reports whether a file is judged as the list of packages that a conda command is given.
func installedByConda(s *engine.Snapshot, f *engine.File) bool {
	return slices.ContainsFunc(Installs.Get(s), func(install *model.Install) bool {
		return install.Ecosystem == model.Conda && (slices.Contains(install.Locks, f.Path) || install.Verdict == model.Floating && install.Subject == f.Path)
	})
}

// claimed reports whether a reader takes a file by its name alone.
func claimed(name string) bool {
	return tools.Claims(name) || tools.ForManifest(name) != nil || runners.All.Naming(name) != nil ||
		slices.ContainsFunc(buildFormats, func(f *buildfile.Format) bool { return f.Claims(name) })
}

// mayBeInput reports whether a file would be read, or named as unread, if it lay elsewhere.
func mayBeInput(name string) bool {
	return claimed(name) || pip.Named(name) || unread.Named(name) || unread.IsPage(name) || strings.HasSuffix(name, ".sh")
}
