package inputs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// BuiltImages loads the uses of images that the repository builds itself, which [References] leaves out.
var BuiltImages = &engine.Loader[[]*model.Reference]{Load: func(s *engine.Snapshot) []*model.Reference {
	type use struct {
		at     engine.Span
		source string // empty for a use that cannot be resolved
	}
	seen := map[use]bool{}
	for _, ref := range References.Get(s) {
		seen[use{ref.Written.Span, ref.Source}] = true
	}
	var built []*model.Reference
	for _, ref := range slices.Concat(used.Get(s).References, used.Get(s).Built) {
		if u := (use{ref.Written.Span, ref.Source}); !seen[u] && !seen[use{at: u.at}] {
			seen[u], built = true, append(built, ref)
		}
	}
	return built
}}
