package engine

import (
	"maps"
	"slices"
)

// An UnreadFile is known to pull in outside content, and has no reader.
type UnreadFile struct{ Path, Kind string }

// A PassedOverDir is a directory in which nothing is discovered, with the number of its files that would have been read elsewhere.
type PassedOverDir struct {
	Path  string
	Files int
}

// NoteUnread lists a file in [Result.Unread].
func (s *Snapshot) NoteUnread(f *File, kind string) {
	s.enter(f, func(e *entry) { e.unread = kind })
}

// NotePassedOver counts in [Result.PassedOver] the files that match and lie where [Snapshot.FindBuilt]
// does not look, unless something comes to read them all the same.
func (s *Snapshot) NotePassedOver(match func(name string) bool) {
	var passed []string
	found := s.untraced().found()
	for _, name := range s.paths { // both are sorted
		discovered := len(found) > 0 && found[0].path == name
		if (!discovered || found[0].illustrative) && match(name) {
			passed = append(passed, name)
		}
		if discovered {
			found = found[1:]
		}
	}
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	s.ledger.passedOver = passed
}

// Discovers reports whether [Snapshot.Find] would offer a file, if the repository has it.
func (s *Snapshot) Discovers(name string) bool {
	return len(s.options.Scope.candidates([]string{name})) > 0
}

// DiscoversBuilt is like [Snapshot.Discovers], for [Snapshot.FindBuilt].
func (s *Snapshot) DiscoversBuilt(name string) bool {
	found := s.options.Scope.candidates([]string{name})
	return len(found) > 0 && !found[0].illustrative
}

func unreadFiles(entries []entry, scope Scope) []UnreadFile {
	var files []UnreadFile
	for _, e := range entries {
		if e.unread != "" && scope.covers(e.file) {
			files = append(files, UnreadFile{e.file.Path, e.unread})
		}
	}
	return files
}

func (s *Snapshot) passedOverDirs() []PassedOverDir {
	read, counts := s.Recognised(), map[string]int{}
	for _, name := range s.ledger.passedOver {
		part := s.options.Scope.unnamedPart(name)
		if end, _ := passedOverAt(part); end > 0 && !has(read, name) && s.Covers(name) {
			counts[name[:len(name)-len(part)+end]]++
		}
	}
	var dirs []PassedOverDir
	for _, dir := range slices.Sorted(maps.Keys(counts)) {
		dirs = append(dirs, PassedOverDir{dir, counts[dir]})
	}
	return dirs
}
