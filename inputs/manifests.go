package inputs

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// Manifests loads every manifest that can be read, whether or not it has a lock. To see how a
// lock answers a manifest, use [model.Lock.Manifests].
var Manifests = &engine.Loader[[]*model.Manifest]{Load: loadManifests}

func loadManifests(s *engine.Snapshot) []*model.Manifest {
	files := s.Find(func(name string) bool { return manifestFormatOf(name) != nil })
	manifests := iter.Map(files, func(f **engine.File) *model.Manifest { return manifestFormatOf((*f).Path).load(s, *f) })
	manifests = slices.DeleteFunc(manifests, func(m *model.Manifest) bool { return m == nil })
	return append(manifests, pipManifests(s)...)
}
