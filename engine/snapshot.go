package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Snapshot is a read-only view of a repository. It remembers all that was read from it, so
// take a new one, with [Snapshot.With] or [Snapshot.Refresh], for each run.
type Snapshot struct {
	*state
	trace *trace // nil except in [Memo.Reuse]
}

type state struct {
	source  Source
	overlay Overlay
	options Options
	paths   []string // sorted
	all     func() []string
	found   func() []candidate
	files   sync.Map // path → *File
	dirs    sync.Map // path → func() bool
	loaded  sync.Map // *Loader[T] → func() T
	ledger  ledger
}

// Options say which files a snapshot discovers and how its loaders and rules behave.
type Options struct {
	Scope    Scope
	Settings map[*Setting]Value
	// Strict gives each setting its value under the strict preset, unless Settings has it.
	Strict bool
	// Configuration has the paths of the files from which these options were read.
	Configuration []string
	// Editing says that other snapshots will share this one's files, so that all that is parsed is kept for them.
	Editing bool
}

func (o Options) equal(other Options) bool { return reflect.DeepEqual(o, other) }

// NewSnapshot lists the files of source. It reads none of them.
func NewSnapshot(source Source, options Options) (*Snapshot, error) {
	paths, err := source.List()
	if err != nil {
		return nil, fmt.Errorf("listing files: %w", err)
	}
	slices.Sort(paths)
	return newSnapshot(source, nil, options, slices.Compact(paths)), nil
}

// Unlisted returns a snapshot that opens files but lists none, until [Snapshot.Refresh].
// It is meant for lockcheck's own commands.
func Unlisted(source Source) *Snapshot { return newSnapshot(source, nil, Options{}, nil) }

func newSnapshot(source Source, overlay Overlay, options Options, paths []string) *Snapshot {
	s := &Snapshot{state: &state{source: source, overlay: overlay, options: options, paths: paths}}
	s.found = sync.OnceValue(func() []candidate { return options.Scope.candidates(paths) })
	s.all = sync.OnceValue(s.searchAll)
	return s
}

// With returns a snapshot in which the files of overlay differ. The others are shared with s,
// and are not read or parsed again.
func (s *Snapshot) With(overlay Overlay) *Snapshot {
	merged := Overlay{}
	maps.Copy(merged, s.overlay)
	maps.Copy(merged, overlay)
	paths := s.paths
	if added := slices.DeleteFunc(slices.Collect(maps.Keys(overlay)), func(name string) bool { return has(s.paths, name) }); len(added) > 0 {
		paths = slices.Concat(paths, added)
		slices.Sort(paths)
	}
	next := newSnapshot(s.source, merged, s.options, paths)
	if len(paths) == len(s.paths) {
		next.found = s.found
	}
	next.inherit(s, func(f *File) bool { return !overlay.covers(f) })
	return next
}

// Under returns a snapshot of the same files with other options.
func (s *Snapshot) Under(options Options) *Snapshot {
	next := newSnapshot(s.source, s.overlay, options, s.paths)
	if next.options.Scope.equal(s.options.Scope) {
		next.found = s.found
	}
	next.inherit(s, func(*File) bool { return true })
	return next
}

// Refresh returns a snapshot of the source as it is now, with no overlay. It shares with s the
// files that have not changed.
func (s *Snapshot) Refresh() (*Snapshot, error) {
	next, err := NewSnapshot(s.source, s.options)
	if err != nil {
		return nil, err
	}
	next.inherit(s, func(f *File) bool { return f.statErr == nil && !s.overlay.covers(f) && !s.changed(f) })
	return next, nil
}

// Stale reports whether a file that has been asked for has since changed in the source.
func (s *Snapshot) Stale() (stale bool) {
	s.files.Range(func(_, file any) bool {
		stale = !s.overlay.covers(file.(*File)) && s.changed(file.(*File))
		return !stale
	})
	return stale
}

func (s *Snapshot) changed(f *File) bool {
	now, _ := s.source.Stat(f.Path) // what cannot be described has the zero Info, then as now
	return now != f.info
}

func (s *Snapshot) inherit(from *Snapshot, keep func(*File) bool) {
	from.untraced().files.Range(func(name, file any) bool {
		if f := file.(*File); f.absence == nil && keep(f) { // an absent file reports to its own snapshot
			s.files.Store(name, file)
		}
		return true
	})
}

// Covers reports whether a path is among those that the user asked about, and is not excluded.
func (s *Snapshot) Covers(name string) bool { return s.options.Scope.covers(&File{Path: name}) }

// IsDir reports whether name is a directory or, in an absent submodule, may be one.
func (s *Snapshot) IsDir(name string) bool { return s.answer(question{isDir, name}) }

func (s *state) isDir(name string) bool {
	return once(&s.dirs, name, func() bool { return s.statDir(name) })
}

func (s *state) statDir(name string) bool {
	if !fs.ValidPath(name) {
		return false
	}
	info, err := overlaid{s.source, s.overlay}.Stat(name)
	if absence := absenceIn(err); absence != nil {
		return absence.Submodule != ""
	}
	return err == nil && info.Dir
}

// File returns the file at a path, in scope or not. It returns nil for a directory, and for a
// path that the repository lacks or that is outside the root. A file that is unreadable is returned,
// so that its parser reports it. So is one with an [Absence], which any attempt to read it reports.
func (s *Snapshot) File(name string) *File {
	f := s.file(path.Clean(name))
	s.note(func(t *trace) { t.files[name] = f })
	return f
}

func (s *state) file(name string) *File {
	if known, ok := s.files.Load(name); ok {
		return known.(*File)
	}
	if path.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../") {
		return nil
	}
	f := s.borrow(name)
	if f == nil {
		f = s.open(name)
	}
	if f == nil {
		return nil
	}
	file, _ := s.files.LoadOrStore(name, f)
	return file.(*File)
}

func (s *state) open(name string) *File {
	source := overlaid{s.source, s.overlay}
	info, err := source.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || info.Dir {
		return nil
	}
	stored := cmp.Or(info.Target, name)
	if data, ok := s.overlay[stored]; ok {
		info.Size = int64(len(data))
	}
	opener := source.only(stored)
	f := newFile(name, info, func() (io.ReadCloser, error) {
		if err != nil {
			return nil, err
		}
		return opener.Open(stored)
	})
	f.statErr, f.absence = err, absenceIn(err)
	if f.absence != nil {
		f.open = func() (io.ReadCloser, error) {
			(&Snapshot{state: s}).Reject(AsProblem(f, err))
			return nil, err
		}
	}
	return f
}

// Beside returns the file at a path relative to f's directory, or nil.
func (s *Snapshot) Beside(f *File, relative string) *File {
	if path.IsAbs(relative) {
		return nil
	}
	return s.File(path.Join(f.Dir(), relative))
}

// Find returns, sorted by path, the files in scope whose path match accepts.
func (s *Snapshot) Find(match func(name string) bool) []*File {
	return s.find(func(c candidate) bool { return match(c.path) })
}

// FindBuilt is like [Snapshot.Find], but also passes over examples and documentation, which are
// written to be read rather than built.
func (s *Snapshot) FindBuilt(match func(name string) bool) []*File {
	return s.find(func(c candidate) bool { return !c.illustrative && match(c.path) })
}

func (s *Snapshot) find(match func(candidate) bool) []*File {
	s = s.untraced()
	var files []*File
	matched := map[string]bool{}
	for _, c := range s.found() {
		if !match(c) {
			continue
		}
		if f := s.File(c.path); f != nil {
			files = append(files, f)
			matched[f.Path] = true
		}
	}
	// A link to a file that is found anyway would double each of its findings.
	return slices.DeleteFunc(files, func(f *File) bool { return matched[f.Target()] })
}
