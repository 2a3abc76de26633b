package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A kustomization is the part of a kustomization.yaml that decides which images run.
type kustomization struct {
	file                  *engine.File
	resources, components []model.Text
	patches               []patch
	images                map[string][]replacement
}

// A patch is a file, or text that is written in place.
type patch struct {
	path, inline model.Text
	// target is the name of the workload, if the entry gives it.
	target string
}

// A replacement is one entry of `images`.
type replacement struct{ newName, newTag, digest model.Text }

var (
	kustomizationParser = &engine.Parser[*kustomization]{Limit: tree.YAMLLimit, Parse: parseKustomization}
	kustomizationNames  = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
)

func isKustomization(name string) bool {
	return slices.Contains(kustomizationNames, name[strings.LastIndexByte(name, '/')+1:])
}

func parseKustomization(r *engine.Reading) (*kustomization, error) {
	documents, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	if len(documents) == 0 {
		return nil, engine.ErrOtherFormat
	}
	root := documents[0]
	k := &kustomization{file: r.File, images: map[string][]replacement{}}
	for _, item := range slices.Concat(root.Get("resources").Items(), root.Get("bases").Items()) {
		k.resources = append(k.resources, item.Text())
	}
	for _, item := range root.Get("components").Items() {
		k.components = append(k.components, item.Text())
	}
	patches := slices.Concat(root.Get("patchesStrategicMerge").Items(), root.Get("patches").Items(), root.Get("patchesJson6902").Items())
	for _, item := range patches {
		p := patch{path: cmp.Or(item.Get("path"), item).Text(), inline: item.Get("patch").Text(), target: item.Get("target", "name").Value()}
		if strings.Contains(p.path.Value, "\n") {
			p.path, p.inline = model.Text{}, p.path
		}
		k.patches = append(k.patches, p)
	}
	for _, item := range root.Get("images").Items() {
		name := item.Get("name").Value()
		k.images[name] = append(k.images[name], replacement{item.Get("newName").Text(), item.Get("newTag").Text(), item.Get("digest").Text()})
	}
	return k, root.Get("images").WantOrNull(tree.List)
}
