package inputs

import (
	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/pip"
)

// requirementsFiles loads the files that are named as pip's are, and all that they include.
var requirementsFiles = &engine.Loader[[]*pip.File]{Load: func(s *engine.Snapshot) []*pip.File {
	files := s.Find(func(name string) bool { return pip.Named(name) && lockFormatOf(name) == nil })
	iter.ForEach(files, func(f **engine.File) { pip.Parser.Get(s, *f) }) // in parallel, as Reach goes one by one
	return pip.Reach(s, files...)
}}

func pipLocks(s *engine.Snapshot) []*model.Lock { return pip.Link(s, requirementsFiles.Get(s)) }

func pipManifests(s *engine.Snapshot) []*model.Manifest {
	var manifests []*model.Manifest
	for _, f := range requirementsFiles.Get(s) {
		if !f.IsLock() {
			manifests = append(manifests, f.Manifest())
		}
	}
	return manifests
}
