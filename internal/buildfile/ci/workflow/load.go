package workflow

import (
	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
)

// Files loads each workflow and action of the repository, and the local actions that they use
// wherever those lie.
var Files = &engine.Loader[[]*File]{Load: load}

func load(s *engine.Snapshot) []*File {
	var files []*File
	queue := s.FindBuilt(Named)
	seen := map[*engine.File]bool{nil: true}
	for _, file := range queue {
		seen[file] = true
	}
	for len(queue) > 0 {
		parsed := iter.Map(queue, func(file **engine.File) *File {
			f, _ := Parser.Get(s, *file)
			return f
		})
		queue = nil
		for _, f := range parsed {
			if f == nil {
				continue
			}
			files = append(files, f)
			for _, used := range f.uses() {
				if target := localFile(s, used.Uses.Trim().Value); !seen[target] {
					seen[target] = true
					queue = append(queue, target)
				}
			}
		}
	}
	return files
}
