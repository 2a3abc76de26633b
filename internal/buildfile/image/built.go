package image

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// An output is one name that a build gives its result.
type output struct {
	build *usage.Build
	tag   string
	// local says that the name has no namespace, and so is not one to publish under.
	local bool
}

// WithoutBuilt drops the images that the repository builds itself: they are outputs, not inputs.
// One that a build may or may not give that tag becomes unresolved.
func WithoutBuilt(references []*model.Reference, builds []usage.Build) []*model.Reference {
	outputs, computed := map[string][]output{}, computedNames{}
	for i, build := range builds {
		for _, tagged := range build.Tags {
			name, tag := format.CutTag(tagged)
			local := !strings.Contains(name, "/") || strings.HasPrefix(name, "localhost")
			o := output{&builds[i], cmp.Or(tag, "latest"), local}
			outputs[canonical(name)] = append(outputs[canonical(name)], o)
			computed.add(name, o)
		}
	}
	kept := references[:0]
	for _, ref := range references {
		var candidates []output
		if ref.Kind == model.Image && ref.Digest == "" && ref.Source != "" {
			candidates = outputs[ref.Source]
		}
		switch {
		case slices.ContainsFunc(candidates, func(o output) bool { return o.reaches(ref) && o.names(ref) }):
		case slices.ContainsFunc(candidates, func(o output) bool { return o.reaches(ref) && o.mayName(ref) }):
			kept = append(kept, Unresolved(ref.Site, ref.Written, "the repository builds "+ref.Name+" under a tag that it computes"))
		case computed.mayName(ref):
			kept = append(kept, Unresolved(ref.Site, ref.Written, "the repository builds images under names that it computes, and this may be one"))
		case ref.Kind == model.Image && ref.Resolved == ref.Name && strings.Contains(ref.Name, "_") && !strings.Contains(ref.Name, "/"):
			kept = append(kept, Unresolved(ref.Site, ref.Written, "no official image has such a name, so it is a local image or a build context"))
		case ref.Kind == model.Image && ref.Source != "" && ref.Site != model.InCI && ref.Exempt == "" && LooksLocal(ref):
			kept = append(kept, Unresolved(ref.Site, ref.Written, MayBeLocal))
		default:
			kept = append(kept, ref)
		}
	}
	return kept
}

// reaches reports whether a reference would get the build's result, rather than pull a published copy.
func (o output) reaches(ref *model.Reference) bool {
	file := ref.Written.Span.File
	switch {
	case file == o.build.Dockerfile: // named after the image that it starts from
		return false
	case ref.Site == model.InDockerfile:
		return !o.build.Substitutes || o.local
	case ref.Site == model.InCI: // pulled before any step runs
		return false
	}
	return o.local || o.build.Substitutes || file == o.build.From
}

func (o output) names(ref *model.Reference) bool {
	return o.build.Substitutes && ref.Site != model.InDockerfile || o.tag == cmp.Or(ref.Tag, "latest")
}

func (o output) mayName(ref *model.Reference) bool {
	prefix, _, computed := strings.Cut(o.tag, expand.Outside)
	return computed && strings.HasPrefix(cmp.Or(ref.Tag, "latest"), prefix)
}

// computedNames has the outputs whose name ends in a part that is not known, by the part before.
type computedNames map[string][]output

func (c computedNames) add(name string, o output) {
	if prefix, ok := strings.CutSuffix(name, expand.Outside); ok && prefix != "" {
		c[prefix] = append(c[prefix], o)
	}
}

func (c computedNames) mayName(ref *model.Reference) bool {
	if len(c) == 0 || ref.Kind != model.Image || ref.Digest != "" || ref.Source == "" {
		return false
	}
	fits := func(o output) bool { return o.reaches(ref) && (o.names(ref) || o.mayName(ref)) }
	// The computed part is taken for one word, so that a registry's name alone does not claim all that it serves.
	for end := max(strings.LastIndexByte(ref.Name, '/')+1, 1); end < len(ref.Name); end++ {
		if slices.ContainsFunc(c[ref.Name[:end]], fits) {
			return true
		}
	}
	return false
}
