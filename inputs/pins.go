package inputs

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// A Version is one tag of one image or repository.
type Version struct {
	Kind        model.ReferenceKind
	Source, Tag string
}

// VersionOf returns what a reference asks for. An image with neither tag nor digest asks for latest.
func VersionOf(ref *model.Reference) Version {
	if ref.Kind == model.Image && ref.Tag == "" && !ref.Pinned() {
		return Version{ref.Kind, ref.Source, "latest"}
	}
	return Version{ref.Kind, ref.Source, ref.Tag}
}

// Pins loads the references that pin each version in their own text. A digest that
// stands for several images says nothing of any.
var Pins = &engine.Loader[map[Version][]*model.Reference]{Load: func(s *engine.Snapshot) map[Version][]*model.Reference {
	pins := map[Version][]*model.Reference{}
	for _, ref := range References.Get(s) {
		if ref.Pinned() && ref.Source != "" && ref.Tag != "" && ref.Lock.File == nil && ref.Overrides == nil {
			pins[VersionOf(ref)] = append(pins[VersionOf(ref)], ref)
		}
	}
	return pins
}}

// agreed has one reference for each version on whose pin all agree. A release of a repository, such
// as v4.2.0, also stands for v4.2 and v4. Where pins disagree it has nil.
var agreed = &engine.Loader[map[Version]*model.Reference]{Load: func(s *engine.Snapshot) map[Version]*model.Reference {
	pins := map[Version]*model.Reference{}
	for _, ref := range References.Get(s) {
		version := VersionOf(ref)
		for more := ref.Pinned() && ref.Overrides == nil && Pins.Get(s)[version] != nil; more; {
			if first, seen := pins[version]; !seen {
				pins[version] = ref
			} else if first != nil && first.Digest != ref.Digest {
				pins[version] = nil
			}
			dot := strings.LastIndexByte(version.Tag, '.')
			version.Tag, more = version.Tag[:max(dot, 0)], dot > 0 && ref.Kind != model.Image
		}
	}
	return pins
}}

// PinnedElsewhere returns a reference that pins what ref leaves open, or nil if none does or they disagree.
func PinnedElsewhere(s *engine.Snapshot, ref *model.Reference) *model.Reference {
	return agreed.Get(s)[VersionOf(ref)]
}
