package inputs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// Problems returns, sorted by path, what there is to tell of the files in scope that could not be read so far.
// A broken test input is only a doubt, and many files that are absent for one reason are one problem.
func Problems(s *engine.Snapshot) []*engine.Problem {
	problems := slices.DeleteFunc(s.Problems(), func(p *engine.Problem) bool {
		return p.Absence != nil && !s.Covers(p.Span.File.Path) || tools.Claims(p.Span.File.Path) && isLeftover(s, p.Span.File)
	})
	return gatherAbsent(doubtTestInputs(s, problems))
}

// doubtTestInputs excuses the broken files that lie among tests and that no build uses.
func doubtTestInputs(s *engine.Snapshot, problems []*engine.Problem) []*engine.Problem {
	suspects := map[string]bool{}
	for _, p := range problems {
		if p.Kind == engine.Malformed && amongTests(p.Span.File.Path) {
			suspects[p.Span.File.Path] = true
		}
	}
	if len(suspects) == 0 {
		return problems
	}
	// What is still read when neither it nor the tests' own projects are discovered is used by something else.
	rest := s.Without(func(name string) bool {
		return suspects[name] || amongTests(name) && (tools.ForLock(name) != nil || tools.ForManifest(name) != nil || pip.Named(name))
	})
	LoadAll(rest)
	installedFrom := installDirs(rest)
	for i, p := range problems {
		file := p.Span.File
		if used := rest.Unreadable(file.Path) || installedFrom[file.Dir()] && isProjectFile(file.Path); suspects[file.Path] && !used {
			problems[i] = p.Of(engine.Doubtful)
			problems[i].Message += "; it lies among tests and no build uses it, so it may be broken on purpose"
		}
	}
	return problems
}

// isProjectFile reports whether an installer finds a file by its name alone.
func isProjectFile(name string) bool {
	return tools.ForLock(name) != nil || tools.ForManifest(name) != nil
}

// installDirs returns the directories of the projects that commands install.
func installDirs(s *engine.Snapshot) map[string]bool {
	dirs := map[string]bool{}
	for _, install := range InstallRuns.Get(s) {
		for _, lock := range install.Locks {
			dirs[path.Dir(lock)] = true
		}
		if dir, _ := install.Command.Locate(s, "."); dir != "" {
			dirs[dir] = true
		}
	}
	return dirs
}

func amongTests(name string) bool { return format.TestsDir(name) != "" }

// gatherAbsent leaves one problem for each submodule, and for each directory of the root that lacks many files.
func gatherAbsent(problems []*engine.Problem) []*engine.Problem {
	type group struct {
		cause engine.AbsenceCause
		dir   string
	}
	var gathered []*engine.Problem
	groups := map[group][]*engine.Problem{}
	for _, p := range problems {
		if p.Absence == nil {
			gathered = append(gathered, p)
			continue
		}
		key := group{p.Absence.Cause, p.Absence.Submodule}
		if key.dir == "" {
			key.dir, _, _ = strings.Cut(p.Span.File.Dir(), "/")
		}
		groups[key] = append(groups[key], p)
	}
	for key, members := range groups {
		first := *members[0]
		switch {
		case strings.HasPrefix(first.Span.File.Path, first.Absence.Submodule+"/"): // the file itself may not exist
			first.Span = engine.NewFile(key.dir, nil).Whole()
			first.Message = "what is used from here is not checked: it " + first.Absence.Predicate()
		case len(members) > format.MaxAbsent:
			first.Message += fmt.Sprintf(", like %d others that would be checked", len(members)-1)
		default:
			gathered = append(gathered, members...)
			continue
		}
		gathered = append(gathered, &first)
	}
	slices.SortFunc(gathered, func(a, b *engine.Problem) int { return strings.Compare(a.Span.File.Path, b.Span.File.Path) })
	return gathered
}
