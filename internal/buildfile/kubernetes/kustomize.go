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

// A kustomization is the part of a kustomization.yaml that decides which images run, and what is fetched.
type kustomization struct {
	file                  *engine.File
	resources, components []model.Text
	// latePatches apply after the names and labels have changed.
	patches, latePatches []patch
	// copies are the entries of `replacements`, and copyFiles the files that hold more.
	copies                    []fieldCopy
	copyFiles                 []string
	images                    []replacement
	prefix, suffix, namespace string
	labels, annotations       pairs
	// transformers are paths, or configurations that are written in place. They apply last.
	transformers []model.Text
	// otherFiles have no bearing on images, but may be remote.
	otherFiles []model.Text
	charts     []pulledChart
}

// A patch is a file, or text that is written in place.
type patch struct {
	at     engine.Span
	path   model.Text
	inline []change
	// target is nil if each document of the patch names its own object.
	target *target
}

// A replacement is one entry of `images`.
type replacement struct {
	name                               pattern
	newName, newTag, digest, tagSuffix model.Text
}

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
	k := &kustomization{
		file: r.File, prefix: root.Get("namePrefix").Value(), suffix: root.Get("nameSuffix").Value(), namespace: root.Get("namespace").Value(),
		labels: pairsOf(root.Get("commonLabels")), annotations: pairsOf(root.Get("commonAnnotations")),
	}
	for _, item := range root.Get("labels").Items() {
		k.labels += pairsOf(item.Get("pairs"))
	}
	k.resources = tree.Texts(slices.Concat(root.Get("resources").Items(), root.Get("bases").Items()))
	k.components = tree.Texts(root.Get("components").Items())
	k.transformers = tree.Texts(root.Get("transformers").Items())
	for _, key := range []string{"generators", "validators", "crds", "configurations"} {
		k.otherFiles = append(k.otherFiles, tree.Texts(root.Get(key).Items())...)
	}
	k.charts = readPulledCharts(root)
	var errs [4]error
	k.patches, errs[0] = readPatches(slices.Concat(root.Get("patchesStrategicMerge").Items(), root.Get("patches").Items()))
	k.latePatches, errs[1] = readPatches(root.Get("patchesJson6902").Items())
	k.images, errs[2] = readImages(slices.Concat(root.Get("images").Items(), root.Get("imageTags").Items()))
	errs[3] = k.readReplacements(root.Get("replacements"))
	return k, cmp.Or(cmp.Or(errs[:]...), root.Get("images").WantOrNull(tree.List))
}

func readPatches(items []*tree.Node) ([]patch, error) {
	var patches []patch
	for _, item := range items {
		target, err := readTarget(item.Get("target"))
		if err != nil {
			return nil, err
		}
		text := cmp.Or(item.Get("path"), item.Get("patch"), item).Text()
		p := patch{at: text.Span, path: text, target: target}
		if item.Get("patch") != nil || strings.Contains(text.Value, "\n") {
			p.path, p.inline = model.Text{}, inlineChanges(text)
		}
		patches = append(patches, p)
	}
	return patches, nil
}

func readImages(items []*tree.Node) ([]replacement, error) {
	var images []replacement
	for _, item := range items {
		name, err := readPattern(item.Get("name"))
		if err != nil {
			return nil, err
		}
		if name != (pattern{}) {
			images = append(images, replacement{name, item.Get("newName").Text(), item.Get("newTag").Text(), item.Get("digest").Text(), item.Get("tagSuffix").Text()})
		}
	}
	return images, nil
}
