package pip

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// TargetPath returns the path from the root that an include of f names. A URL or an absolute path
// stays as it is.
func (f *File) TargetPath(include Include) string {
	if name := include.Path.Value; strings.Contains(name, "://") || path.IsAbs(name) {
		return name
	}
	return path.Join(f.File.Dir(), include.Path.Value)
}

// Target returns the file that an include of f names. It is nil if that is not in the repository.
func (f *File) Target(s *engine.Snapshot, include Include) *engine.File {
	if strings.Contains(include.Path.Value, "://") {
		return nil
	}
	return s.File(f.TargetPath(include))
}

// Reach reads files and all that they include, each once, in the order met.
// It rejects the file that closes a cycle, as pip does.
func Reach(s *engine.Snapshot, roots ...*engine.File) []*File {
	type visit struct {
		*File
		pending []Include
	}
	var reached []*File
	var stack []visit
	seen, open := map[*engine.File]bool{}, map[*engine.File]bool{}
	enter := func(file *engine.File) {
		if seen[file] {
			return
		}
		seen[file] = true
		if f, ok := Parser.Get(s, file); ok {
			reached, stack, open[file] = append(reached, f), append(stack, visit{f, f.Includes}), true
		}
	}
	for _, root := range roots {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.pending) == 0 {
				open[top.File.File], stack = false, stack[:len(stack)-1]
				continue
			}
			include := top.pending[0]
			top.pending = top.pending[1:]
			switch target := top.Target(s, include); {
			case target == nil && top.IsLock():
				top.rejectAbsent(s, include)
			case open[target]:
				s.Reject(engine.Problemf(include.Path.Span, "%s is included in a cycle, which pip refuses", target.Path))
			default:
				enter(target)
			}
		}
	}
	return reached
}

// rejectAbsent reports an include that leaves part of a lock unread.
func (f *File) rejectAbsent(s *engine.Snapshot, include Include) {
	name := f.TargetPath(include)
	// Another directory may be made by the build, or be a submodule.
	if path.Dir(name) == f.File.Dir() && !strings.Contains(name, "${") {
		problem := engine.Problemf(include.Path.Span, "%s does not exist, so pip refuses this lock", name)
		problem.Help = "commit that file, or remove this line"
		s.Reject(problem)
	} else if !include.Constraint { // constraints add no package
		problem := engine.Problemf(include.Path.Span, "%s is not in the repository, so what it adds to this lock is not known", name)
		problem.Help = "commit a copy of it, and include that"
		s.Reject(problem.Of(engine.Doubtful))
	}
}
