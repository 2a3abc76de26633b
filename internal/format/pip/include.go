package pip

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// Target returns the file that an include of f names. It is nil if that is not in the repository.
func (f *File) Target(s *engine.Snapshot, include Include) *engine.File {
	if strings.Contains(include.Path.Value, "://") {
		return nil
	}
	return s.Beside(f.File, include.Path.Value)
}

// Reach reads files and all that they include, each once, in the order met.
// It rejects the file that closes a cycle, as pip does.
func Reach(s *engine.Snapshot, roots ...*engine.File) []*File {
	var reached []*File
	seen, open := map[*engine.File]bool{}, map[*engine.File]bool{}
	var visit func(*engine.File)
	visit = func(file *engine.File) {
		seen[file] = true
		f, ok := Parser.Get(s, file)
		if !ok {
			return
		}
		reached, open[file] = append(reached, f), true
		for _, include := range f.Includes {
			switch target := f.Target(s, include); {
			case open[target]:
				s.Reject(engine.Problemf(include.Path.Span, "%s is included in a cycle, which pip refuses", target.Path))
			case !seen[target]:
				visit(target)
			}
		}
		open[file] = false
	}
	for _, root := range roots {
		if !seen[root] {
			visit(root)
		}
	}
	return reached
}
