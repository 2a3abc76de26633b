package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A change is what one document of a patch does to images.
type change struct {
	object
	// set has the containers that are given an image, and dropped the names of those that are deleted.
	set     []container
	dropped []string
	// deleted says that the whole object goes.
	deleted bool
	// opaque says that it sets an image in a way that is not followed, as a JSON patch does.
	opaque bool
}

var patchParser = &engine.Parser[[]change]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) ([]change, error) {
	documents, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	var changes []change
	for _, document := range documents {
		changes = append(changes, changeOf(document))
	}
	return changes, nil
}}

func changeOf(document *tree.Node) change {
	deletes := func(node *tree.Node) bool { return node.Get("$patch").Value() == "delete" }
	c := change{object: objectOf(document), deleted: deletes(document)}
	for _, node := range containerNodes(document) {
		if deletes(node) {
			c.dropped = append(c.dropped, node.Get("name").Value())
		} else if set := containerOf(c.object, node); set.image.Value != "" {
			c.set = append(c.set, set)
		}
	}
	if len(c.set)+len(c.dropped) == 0 && !c.deleted {
		for node := range document.All() {
			c.opaque = c.opaque || node.Get("image") != nil || strings.HasSuffix(node.Get("path").Value(), "/image")
		}
	}
	return c
}

// maxInline is the longest patch in a kustomization that is applied. It keeps the work of placing its images small.
const maxInline = 64 << 10

// inlineChanges reads a patch that is written in a kustomization, and places its images there.
func inlineChanges(inline model.Text) []change {
	if !mayChangeImages(inline.Value) {
		return nil
	}
	changes, err := patchParser.Peek(engine.NewFile("patch.yaml", []byte(inline.Value)))
	if err != nil || len(inline.Value) > maxInline {
		return []change{{opaque: true}}
	}
	// The patch is its text in the file less the indentation, so the nth time that an image stands in one is the nth in the other.
	for _, c := range changes {
		for i, set := range c.set {
			earlier := strings.Count(inline.Value[:min(set.image.Span.Start, len(inline.Value))], set.image.Value)
			c.set[i].image.Span = inline.Span
			if parts := strings.SplitAfterN(inline.Span.Text(), set.image.Value, earlier+2); len(parts) == earlier+2 {
				end := inline.Span.End - len(parts[earlier+1])
				c.set[i].image.Span = inline.Span.File.Span(end-len(set.image.Value), end)
			}
		}
	}
	return changes
}

func mayChangeImages(text string) bool {
	return strings.Contains(text, "image") || strings.Contains(text, "$patch")
}

// patch applies an entry of a kustomization's patches.
func (r *renderer) patch(k *kustomization, p patch, all []deployed) []deployed {
	changes := p.inline
	if file := r.find(k, p.path); file != nil {
		if r.reached[file] = true; file.Size() > tree.YAMLLimit || mayChangeImages(file.Text()) {
			changes, _ = patchParser.Get(r.snapshot, file)
		}
	}
	for _, c := range changes {
		if r.spend(k.file, len(all)*(1+len(c.set)+len(c.dropped))) {
			all = c.apply(p, all)
		}
	}
	return all
}

func (c change) apply(p patch, all []deployed) []deployed {
	var kept []deployed
	var selected []object
	type place struct {
		object
		container string
	}
	originals := map[place]model.Text{}
	for _, d := range all {
		if !c.selects(p.target, d.object) {
			kept = append(kept, d)
			continue
		}
		if len(selected) == 0 || selected[len(selected)-1] != d.object {
			selected = append(selected, d.object)
		}
		if p.inline != nil {
			originals[place{d.object, d.name}] = cmp.Or(d.original, d.image)
		}
		if c.opaque {
			d.patched = p.at
		}
		if !c.deleted && !slices.Contains(c.dropped, d.name) && !slices.ContainsFunc(c.set, func(set container) bool { return set.name == d.name }) {
			kept = append(kept, d)
		}
	}
	if len(selected) == 0 { // it may be meant for a workload of a remote base
		selected = []object{c.object}
	}
	for _, o := range selected {
		for _, set := range c.set {
			set.object = o
			d := deploy(set)
			d.original = originals[place{o, set.name}]
			kept = append(kept, d)
		}
	}
	return kept
}

func (c change) selects(t *target, o object) bool {
	if t != nil {
		return t.selects(o)
	}
	return c.kind == "" && c.opaque || o.namedBy(c.object)
}
