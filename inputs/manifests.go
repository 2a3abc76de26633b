package inputs

import (
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// Manifests loads every manifest that can be read, whether or not it has a lock. To see how a
// lock answers a manifest, use [model.Lock.Manifests].
var Manifests = &engine.Loader[[]*model.Manifest]{Load: loadManifests}

func loadManifests(s *engine.Snapshot) []*model.Manifest {
	files := s.Find(func(name string) bool { return tools.ForManifest(name) != nil })
	manifests := iter.Map(files, func(f **engine.File) *model.Manifest { return loadManifest(s, *f) })
	manifests = slices.DeleteFunc(manifests, func(m *model.Manifest) bool { return m == nil })
	return append(manifests, pipManifests(s)...)
}

func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	for _, tool := range tools.ForManifest(f.Path) {
		if m := tool.LoadManifest(s, f); m != nil {
			return m
		}
	}
	return nil
}
