package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const wildcards = `*?[{\`

// A superproject is a [Source] with submodules. It lists each as one path, and none of its files.
type superproject interface {
	// Submodules returns their paths.
	Submodules() []string
}

// Glob returns the sorted paths of the files below dir that match a pattern, in which ** crosses
// directories. It starts git only if the pattern may lead into one of the [ForeignDirs].
// Of a submodule it finds only a file at the top whose name the pattern spells out.
func (s *Snapshot) Glob(dir, pattern string) []string {
	found := (&Snapshot{state: s.state}).glob(dir, pattern)
	s.note(func(t *trace) {
		was := slices.Clone(found)
		t.checks = append(t.checks, func(other *Snapshot) bool { return slices.Equal(other.Glob(dir, pattern), was) })
	})
	return found
}

func (s *Snapshot) glob(dir, pattern string) []string {
	base, pattern := doublestar.SplitPattern(pattern)
	dir = path.Join(dir, base)
	paths := s.paths
	if s.mayHideNewFiles(dir, pattern) {
		paths = s.Paths()
	}
	lead := strings.TrimPrefix(dir+"/", "./")
	prefix, suffix := lead+pattern, strings.TrimPrefix(pattern[strings.LastIndexAny(pattern, wildcards+"]}")+1:], "/")
	if i := strings.IndexAny(pattern, wildcards); i >= 0 {
		prefix = lead + pattern[:i]
	}
	matches := func(name string) bool {
		return strings.HasSuffix(name, suffix) && doublestar.MatchUnvalidated(pattern, name[len(lead):])
	}
	var found []string
	for i, _ := slices.BinarySearch(paths, prefix); i < len(paths) && strings.HasPrefix(paths[i], prefix); i++ {
		if matches(paths[i]) {
			found = append(found, paths[i])
		}
	}
	file := path.Base(pattern)
	for _, submodule := range s.submodules() {
		if within(dir, submodule) {
			s.Need(path.Join(dir, pattern))
		}
		if name := submodule + "/" + file; !strings.ContainsAny(file, wildcards) && within(submodule, dir) && matches(name) && s.File(name) != nil {
			found = append(found, name)
		}
	}
	slices.Sort(found)
	return found
}

// mayHideNewFiles reports whether a pattern can match a file that a [Tracker] has not looked for.
func (s *Snapshot) mayHideNewFiles(dir, pattern string) bool {
	if foreign, _ := classify(dir + "/"); foreign || strings.Contains(pattern, "**") {
		return s.hasDir(dir)
	}
	steps := strings.Split(pattern, "/")
	for depth, step := range steps[:len(steps)-1] {
		for _, foreign := range foreignDirs {
			if matched, err := doublestar.Match(step, foreign); (matched || err != nil) && (depth > 0 || s.hasDir(path.Join(dir, foreign))) {
				return s.hasDir(dir)
			}
		}
	}
	return false
}

func (s *Snapshot) submodules() []string {
	if source, ok := s.source.(superproject); ok {
		return source.Submodules()
	}
	return nil
}
