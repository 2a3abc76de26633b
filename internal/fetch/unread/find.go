package unread

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A Project is the files of one kind at and below one directory.
type Project struct {
	Kind string
	// Span is where it shows that the topmost file pulls something in, and Others has the same for the rest.
	Span   engine.Span
	Others []engine.Span
	// Message says what is not read, if the kind does not say enough.
	Message string
	// Read says that the files are read, and only point to what is not.
	Read bool
	// Run is the command that runs it, for a script.
	Run *model.Command
}

var names = sync.OnceValue(func() *format.Names[*Kind] {
	index := &format.Names[*Kind]{}
	for i := range kinds {
		for name := range strings.FieldsSeq(kinds[i].Files) {
			index.Add(name, &kinds[i])
		}
	}
	return index
})

// Named reports whether a path has the name of a file that may pull in outside content.
func Named(name string) bool { return len(names().Of(name)) > 0 }

// Kinds returns the table of kinds.
func Kinds() []Kind { return kinds }

// Projects groups those of the files that pull something in. The locks say which are answered for.
func Projects(files []*engine.File, locks []*model.Lock) []*Project {
	var found []sighting
	for _, f := range files {
		kind := names().Of(f.Path)[0]
		if at, pulls := mention(f, kind.Words); pulls && (kind.LockedAs == "" || !lockedBelow(f.Dir(), kind.LockedAs, locks)) {
			found = append(found, sighting{kind: kind.Name, dir: home(f), at: at})
		}
	}
	return group(found)
}

// A sighting is where it shows that a file pulls something in, with the directory of the project that it belongs to.
type sighting struct {
	kind, dir string
	at        engine.Span
}

// group joins each sighting to the topmost of its kind above it.
func group(found []sighting) []*Project {
	type place struct{ kind, dir string }
	var projects []*Project
	byPlace := map[place]*Project{}
	slices.SortStableFunc(found, func(a, b sighting) int { return depth(a.dir) - depth(b.dir) })
	for _, one := range found {
		var project *Project
		for dir := range format.Upward(one.dir) {
			if project = byPlace[place{one.kind, dir}]; project != nil {
				break
			}
		}
		if project == nil {
			project = &Project{Kind: one.kind, Span: one.at}
			byPlace[place{one.kind, one.dir}], projects = project, append(projects, project)
		} else {
			project.Others = append(project.Others, one.at)
		}
	}
	return projects
}

// home returns the directory of the project that a file belongs to. A hidden directory holds its parent's
// settings, and the many small projects that tests work on count as one.
func home(f *engine.File) string {
	if dir := format.TestsDir(f.Path); dir != "" {
		return dir
	}
	if parent, _, hidden := strings.Cut("/"+f.Dir(), "/."); hidden {
		return path.Clean("." + parent)
	}
	return f.Dir()
}

func depth(dir string) int {
	if dir == "." {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

// mention returns the first of some words in a file. With no words, or a file that cannot be read, all of it counts.
func mention(f *engine.File, words string) (engine.Span, bool) {
	if _, err := f.Raw(); words == "" || err != nil || f.Absence() != nil {
		return f.Whole(), true
	}
	for word := range strings.SplitSeq(words, "|") {
		if i := strings.Index(f.Text(), word); i >= 0 {
			return f.Span(i, i+len(word)), true
		}
	}
	return engine.Span{}, false
}

func lockedBelow(dir string, ecosystem model.Ecosystem, locks []*model.Lock) bool {
	return slices.ContainsFunc(locks, func(lock *model.Lock) bool {
		return lock.Ecosystem == ecosystem && (dir == "." || strings.HasPrefix(lock.File.Path, dir+"/"))
	})
}
