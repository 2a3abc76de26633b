package engine

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Scope says which files are discovered and which findings are reported.
type Scope struct {
	// Paths are the files and directories that the user named. Only findings in or related to
	// them are reported, and they are discovered wherever they lie.
	Paths []string
	// Include has globs for files to discover although they lie in a directory that is passed over.
	Include []string
	// Exclude has globs for files that are neither discovered nor reported.
	Exclude []string
}

func (s Scope) equal(other Scope) bool {
	return slices.Equal(s.Paths, other.Paths) && slices.Equal(s.Include, other.Include) && slices.Equal(s.Exclude, other.Exclude)
}

// A candidate is a path that discovery may offer.
type candidate struct {
	path         string
	illustrative bool
}

func (s Scope) candidates(paths []string) []candidate {
	found := make([]candidate, 0, len(paths))
	var dir string
	var inForeign, inIllustrative bool
	for _, name := range paths {
		part := s.unnamedPart(name)
		if next := part[:strings.LastIndexByte(part, '/')+1]; next != dir { // sorted paths come by directory
			dir = next
			inForeign, inIllustrative = classify(dir)
		}
		foreign, illustrative := inForeign, inIllustrative
		if (foreign || illustrative) && MatchAny(s.Include, name) {
			foreign, illustrative = false, false
		}
		if !foreign && !MatchAny(s.Exclude, name) {
			found = append(found, candidate{name, illustrative})
		}
	}
	return found
}

// unnamedPart cuts off as much of a path as the user named.
func (s Scope) unnamedPart(name string) string {
	rest := name
	for _, named := range s.Paths {
		if named != "." && within(name, named) && len(name)-len(named) < len(rest) {
			rest = name[len(named):]
		}
	}
	return rest
}

var foreignDirs = []string{"vendor", "third_party", "node_modules", "testdata", "fixtures", "__fixtures__"}

// ForeignDirs returns the names of the directories that hold other projects' files or test data.
// Nothing is discovered in them, unless the scope names or includes it.
// It is meant for lockcheck's own commands.
func ForeignDirs() []string { return slices.Clone(foreignDirs) }

// classify looks at the directories of a path.
func classify(name string) (foreign, illustrative bool) {
	end, foreign := passedOverAt(name)
	return foreign, end > 0 && !foreign
}

// passedOverAt returns where the first directory of a path that is passed over ends, or 0, and whether it
// or one below it is foreign. Below the root, one called docs is as likely an application as a manual.
func passedOverAt(name string) (end int, foreign bool) {
	for start := 0; ; {
		dir, _, more := strings.Cut(name[start:], "/")
		if !more {
			return end, false
		}
		foreign = slices.Contains(foreignDirs, dir)
		if end == 0 && (foreign || dir == "examples" || start == 0 && (dir == "docs" || dir == "documentation")) {
			end = start + len(dir)
		}
		if start += len(dir) + 1; foreign {
			return end, true
		}
	}
}

// names reports whether the user asked about a file.
func (s Scope) names(f *File) bool {
	return len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(named string) bool {
		return within(f.Path, named) || f.Target() == named
	})
}

func (s Scope) covers(f *File) bool { return s.names(f) && !MatchAny(s.Exclude, f.Path) }

func (s Scope) reports(f Finding) bool {
	if MatchAny(s.Exclude, f.Span.File.Path) {
		return false
	}
	return s.names(f.Span.File) || slices.ContainsFunc(f.Related, func(n Note) bool { return s.names(n.Span.File) })
}

// MatchAny reports whether one of the globs matches a path or a directory above it.
// Globs are anchored at the root, and ** crosses directories.
func MatchAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), "/")
		return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
	})
}

// Excluded reports whether the configuration keeps a path from being discovered or reported.
func (s *Snapshot) Excluded(name string) bool { return MatchAny(s.options.Scope.Exclude, name) }

// Discovering returns a snapshot of the same files that discovers only some, wherever they lie. It is
// meant for lockcheck's own history rules, which ask what a run has passed over.
func (s *Snapshot) Discovering(paths []string) *Snapshot {
	next := s.Under(s.options)
	found := make([]candidate, len(paths))
	for i, name := range paths {
		found[i] = candidate{path: name}
	}
	next.found = func() []candidate { return found }
	return next
}
