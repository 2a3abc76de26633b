package kubernetes

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
)

// Usage returns the images of the workloads among some YAML files, and of those that kustomizations name.
func Usage(s *engine.Snapshot, candidates []*engine.File) usage.Usage {
	var u usage.Usage
	candidates = addCharts(s, &u, candidates)
	manifests := iter.Map(candidates, func(f **engine.File) []container {
		if isKustomization((*f).Path) {
			return nil
		}
		return containersIn(s, *f)
	})

	r := renderer{snapshot: s, reached: map[*engine.File]bool{}, open: map[*engine.File]bool{}, resources: map[*engine.File][]deployed{}}
	var all []deployed
	for _, k := range outermost(&r, &u) {
		all = append(all, r.render(k, nil)...)
	}
	for i, file := range candidates {
		for _, c := range manifests[i] {
			if !r.reached[file] {
				all = append(all, deploy(c))
			}
		}
		if strings.HasPrefix(file.Name(), "skaffold") {
			u.Builds = append(u.Builds, skaffoldBuilds(s, file)...)
		}
	}
	for _, d := range all {
		u.Use(d.reference())
	}
	return u
}

// outermost returns the kustomizations that no other one includes. Only what they leave is deployed.
func outermost(r *renderer, u *usage.Usage) []*kustomization {
	var all []*kustomization
	included := map[*engine.File]bool{}
	for _, file := range r.snapshot.FindBuilt(isKustomization) {
		if k, ok := kustomizationParser.Get(r.snapshot, file); ok {
			all = append(all, k)
			for _, entry := range slices.Concat(k.resources, k.components) {
				included[r.find(k, entry)] = true
			}
			r.addRemotes(u, k)
		}
	}
	return slices.DeleteFunc(all, func(k *kustomization) bool { return included[k.file] })
}

func (d deployed) reference() *model.Reference {
	written := d.version
	if written == d.image && strings.ContainsAny(path.Base(d.renamed.Value), ":@") { // a new name with a tag of its own
		written = d.renamed
	}
	ref := image.Reference(model.InDeployment, written, d.resolved)
	switch {
	case d.patched.File != nil:
		ref = image.Unresolved(model.InDeployment, d.image, "a patch that lockcheck does not apply may replace it")
		ref.Origins = []engine.Note{{Span: d.patched, Message: "this patch sets an image"}}
		return ref
	case d.resolved == "auto":
		return image.Unresolved(model.InDeployment, written, "a service mesh fills it in")
	case d.neverPulled && ref.Digest == "":
		ref.Exempt = "it is never pulled"
	}
	if d.original.Value != "" && d.version == d.image && !ref.Pinned() && ref.Exempt == "" {
		at := d.image.Span
		ref = image.Unresolved(model.InDeployment, d.original,
			fmt.Sprintf("the patch at %s:%d replaces it with %s, which is not pinned by digest", at.File.Path, at.File.Position(at.Start).Line, d.resolved))
		ref.Origins = []engine.Note{{Span: at, Message: "add the digest here"}}
		return ref
	}
	if d.suffixed && ref.Digest == "" {
		ref.Obstacle = "tagSuffix drops the digest: give the whole tag as `newTag`, and then run `lockcheck pin`"
	}
	if written != d.image {
		ref.Origins = []engine.Note{{Span: d.image.Span, Message: "it replaces this image"}}
	} else if d.renamed.Value != "" {
		ref.Origins = []engine.Note{{Span: d.renamed.Span, Message: "it is renamed here"}}
	}
	if len(ref.Origins) > 0 && ref.Source != "" && ref.Digest == "" && written.Span.Text() == written.Value {
		ref.Slot = image.After(written.Span, ref)
	}
	return ref
}
