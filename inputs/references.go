package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/dockerfile"
)

// References loads every use of an image.
var References = &engine.Loader[[]*model.Reference]{Load: loadReferences}

func loadReferences(s *engine.Snapshot) []*model.Reference {
	var references []*model.Reference
	for _, file := range s.FindBuilt(dockerfile.Named) {
		if f, ok := dockerfile.Parser.Get(s, file); ok {
			references = append(references, f.Images()...)
		}
	}
	for _, ref := range references {
		s.Count(ref.Written.Span.File, ref.Pinned())
	}
	return references
}
