package inputs

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
)

// References loads every use of an image, action, hook, feature or remote include, sorted by place.
// A place that takes several values, as through a matrix, has a reference for each.
var References = &engine.Loader[[]*model.Reference]{Load: loadReferences}

func loadReferences(s *engine.Snapshot) []*model.Reference {
	all := used.Get(s)
	references := make([]*model.Reference, len(all.References))
	for i, ref := range all.References {
		references[i] = new(*ref) // a reader may share its own with other snapshots, and the steps below change them
	}
	references = image.WithoutBuilt(references, all.Builds)
	// One text is reached many times, through anchors, templates and overlays.
	slices.SortStableFunc(references, compareReferences)
	references = slices.CompactFunc(references, func(a, b *model.Reference) bool { return compareReferences(a, b) == 0 })
	image.MarkOverridden(references, nil)
	image.SpareOwn(s, references, all.Builds)
	image.SpareRewritten(s, references, Commands.Get(s))
	image.Place(references)
	generatedIn(s).spareReferences(references)
	for _, ref := range references {
		tallyReference(s, ref)
	}
	return references
}

func compareReferences(a, b *model.Reference) int {
	return cmp.Or(
		cmp.Compare(a.Written.Span.File.Path, b.Written.Span.File.Path),
		cmp.Compare(a.Written.Span.Start, b.Written.Span.Start),
		cmp.Compare(a.Resolved, b.Resolved),
	)
}
