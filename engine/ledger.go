package engine

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"
)

// ledger is a snapshot's account of the files that parsers and loaders have read.
type ledger struct {
	mu      sync.Mutex
	entries map[*File]*entry
	// absentDirs has the directory of each file that was wanted and is absent.
	absentDirs []string
	// passedOver has the files that would have been read, had they lain elsewhere.
	passedOver []string
}

type entry struct {
	file     *File
	problem  *Problem // the one of rejected that is reported
	rejected []*Problem
	ignores  []*Ignore
	comments []Span // that loaders found in strings
	newer    Span
	unread   string // its kind, if it has no reader
	tallies  []tally
	loose    []Input // those that are not pinned
}

func (l *ledger) update(f *File, change func(*entry)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.entries == nil {
		l.entries = map[*File]*entry{}
	}
	e := l.entries[f]
	if e == nil {
		e = &entry{file: f}
		l.entries[f] = e
	}
	sound := e.problem == nil
	if change(e); sound && e.problem != nil && e.problem.Absence != nil {
		l.absentDirs = append(l.absentDirs, f.Dir())
	}
}

func (s *Snapshot) read(f *File, ignores []*Ignore, newer Span) {
	s.enter(f, func(e *entry) {
		e.newer = e.newer.Or(newer)
		if len(ignores) > 0 && !slices.Contains(e.ignores, ignores[0]) {
			e.ignores = append(e.ignores, ignores...)
		}
	})
}

func (l *ledger) sorted() []entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := make([]entry, 0, len(l.entries))
	for e := range maps.Values(l.entries) {
		entries = append(entries, *e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.file.Path, b.file.Path) })
	return entries
}

// everyProblem returns each problem once, also those that another of the same file keeps from being reported.
func (l *ledger) everyProblem() []*Problem {
	var all []*Problem
	for _, e := range l.sorted() {
		problems := slices.SortedFunc(slices.Values(e.rejected), compareProblems)
		all = append(all, slices.CompactFunc(problems, func(a, b *Problem) bool { return compareProblems(a, b) == 0 })...)
	}
	return all
}

// Reject records why a file cannot be read. Loaders call it for faults that no one file shows,
// such as a cycle of includes.
func (s *Snapshot) Reject(p *Problem) {
	s.enter(p.Span.File, func(e *entry) {
		e.rejected = append(e.rejected, p)
		// Which of several problems is kept must not depend on scheduling.
		if e.problem == nil || compareProblems(p, e.problem) < 0 {
			e.problem = p
		}
	})
}

func compareProblems(a, b *Problem) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Message, b.Message))
}

// Problems returns, sorted by path, why each file that has been asked for so far could not be read.
func (s *Snapshot) Problems() []*Problem {
	var found []*Problem
	for _, e := range s.untraced().ledger.sorted() {
		if e.problem != nil {
			found = append(found, e.problem)
		}
	}
	return found
}

// Unreadable reports whether the file at a path has been asked for and could not be read, or is [Snapshot.Absent].
func (s *Snapshot) Unreadable(name string) bool {
	file := s.untraced().File(name)
	if file != nil && file.Absence() != nil {
		return true
	}
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	e := s.ledger.entries[file]
	return e != nil && e.problem != nil
}

// restsOnAbsent reports whether the findings in a file may depend on one that is not in this checkout:
// one that would have led to it, one that would have settled an input that is not seen to be pinned,
// or one that lies beside, above or below it, as a lock does to its manifests.
func (s *Snapshot) restsOnAbsent(name string) bool {
	file, dir := s.File(name), path.Dir(name)
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	e := s.ledger.entries[file]
	return file != nil && slices.ContainsFunc(s.ledger.absentDirs, func(absent string) bool {
		return e == nil || len(e.loose) > 0 || within(dir, absent) || within(absent, dir)
	})
}

// Recognised returns the sorted paths of the files that have been read so far, or failed to be.
func (s *Snapshot) Recognised() []string {
	var paths []string
	for _, e := range s.untraced().ledger.sorted() {
		paths = append(paths, e.file.Path)
	}
	return paths
}
