package kubernetes

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// A deployed container is one as some kustomizations leave it.
type deployed struct {
	container
	// resolved is its image. version is the text that gives its tag or digest, and renamed the one that gives its name.
	resolved         string
	version, renamed model.Text
	// patched is a patch that sets the image in a way that is not followed.
	patched engine.Span
	// original is the image of the resource, if a patch that is written in place has replaced it.
	original model.Text
	// suffixed says that version is a tagSuffix.
	suffixed bool
}

func deploy(c container) deployed {
	return deployed{container: c, resolved: strings.TrimSpace(c.image.Value), version: c.image}
}

func (d *deployed) replace(images []replacement) {
	for _, r := range images {
		named, sum, _ := strings.Cut(d.resolved, "@")
		name, tag := format.CutTag(named)
		if !r.name.matches(name) && !r.name.matches(named) && !r.name.matches(d.resolved) { // an entry may name the tag too
			continue
		}
		if r.newName.Value != "" {
			name, d.renamed = r.newName.Value, r.newName
		}
		if r.digest.Value != "" {
			tag, sum, d.version, d.patched = r.newTag.Value, r.digest.Value, r.digest, engine.Span{}
		} else if r.newTag.Value != "" {
			tag, sum, d.version, d.patched = r.newTag.Value, "", r.newTag, engine.Span{}
		} else if r.tagSuffix.Value != "" {
			tag, sum, d.version, d.suffixed = tag+r.tagSuffix.Value, "", r.tagSuffix, true
		}
		d.resolved = strings.TrimSuffix(strings.TrimSuffix(name+":"+tag, ":")+"@"+sum, "@")
	}
}

const (
	// maxOverlays is the deepest that kustomizations may nest.
	maxOverlays = 100
	// maxSteps bounds the work on all kustomizations of a repository.
	maxSteps      = 2_000_000
	stepsPerFile  = 20
	imagesPerStep = 20
)

// A renderer works out which images kustomizations deploy.
type renderer struct {
	snapshot *engine.Snapshot
	// reached has each file that a kustomization uses, and open those kustomizations that are being rendered.
	reached, open map[*engine.File]bool
	resources     map[*engine.File][]deployed
	steps         int
}

// find returns the file that an entry of a kustomization names: a manifest, or another kustomization.
func (r *renderer) find(k *kustomization, entry model.Text) *engine.File {
	file := r.snapshot.Beside(k.file, entry.Value)
	for _, name := range kustomizationNames {
		if file == nil && entry.Value != "" {
			file = r.snapshot.Beside(k.file, path.Join(entry.Value, name))
		}
	}
	return file
}

// render applies a kustomization to the containers that it is given, as a component is, and its own.
func (r *renderer) render(k *kustomization, all []deployed) []deployed {
	if r.open[k.file] || len(r.open) > maxOverlays {
		r.snapshot.Reject(engine.Problemf(k.file.Whole(), "the kustomization includes itself, or is nested past the limit of %d levels", maxOverlays))
		return all
	}
	if !r.spend(k.file, stepsPerFile) {
		return all
	}
	r.open[k.file] = true
	defer delete(r.open, k.file)
	for _, entry := range k.resources {
		if more := r.resource(r.find(k, entry)); r.spend(k.file, len(more)) {
			all = append(all, more...)
		}
	}
	for _, entry := range k.components {
		all = r.load(r.find(k, entry), all)
	}
	all = r.change(k, all)
	for _, entry := range k.transformers {
		for _, t := range r.transformers(k, entry) {
			t.file = k.file // its paths start there
			all = r.change(&t, all)
		}
	}
	seen := make(map[deployed]bool, len(all))
	return slices.DeleteFunc(all, func(d deployed) bool {
		repeated := seen[d]
		seen[d] = true
		return repeated
	})
}

// change applies a kustomization's own settings, in the order in which kustomize does.
func (r *renderer) change(k *kustomization, all []deployed) []deployed {
	for _, p := range k.patches {
		all = r.patch(k, p, all)
	}
	for i := range all {
		all[i].transform(k)
	}
	for _, p := range k.latePatches {
		all = r.patch(k, p, all)
	}
	if r.spend(k.file, len(all)*(1+len(k.images)/imagesPerStep)) {
		for i := range all {
			all[i].replace(k.images)
		}
	}
	r.markCopied(k, all)
	return all
}

// resource renders a base only once, however many overlays it has.
func (r *renderer) resource(file *engine.File) []deployed {
	if _, done := r.resources[file]; !done {
		r.resources[file] = r.load(file, nil)
	}
	return r.resources[file]
}

// spend reports whether there is room for more work. The file at which it runs out is rejected.
func (r *renderer) spend(file *engine.File, steps int) bool {
	if r.steps <= maxSteps && r.steps+steps > maxSteps {
		r.snapshot.Reject(engine.Problemf(file.Whole(), "kustomizations expand past the limit of %d containers", maxSteps))
	}
	r.steps += steps
	return r.steps <= maxSteps
}

func (r *renderer) load(file *engine.File, all []deployed) []deployed {
	if file == nil {
		return all
	}
	r.reached[file] = true
	if isKustomization(file.Path) {
		if k, ok := kustomizationParser.Get(r.snapshot, file); ok {
			return r.render(k, all)
		}
	} else {
		for _, c := range containersIn(r.snapshot, file) {
			all = append(all, deploy(c))
		}
	}
	return all
}
