package kubernetes

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// transformerParser gives each transformer of a file as the kustomization that would do the same.
var transformerParser = &engine.Parser[[]kustomization]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) ([]kustomization, error) {
	documents, err := tree.YAMLDocuments(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	all := make([]kustomization, len(documents))
	for i, document := range documents {
		if err := all[i].readTransformer(document); err != nil {
			return nil, err
		}
	}
	return all, nil
}}

func (k *kustomization) readTransformer(document *tree.Node) (err error) {
	switch kind := document.Get("kind"); kind.Value() {
	case "ImageTagTransformer":
		k.images, err = readImages([]*tree.Node{document.Get("imageTag")})
	case "PatchTransformer", "PatchJson6902Transformer":
		if operations := document.Get("jsonOp"); operations != nil {
			target, err := readTarget(document.Get("target"))
			k.patches = []patch{{at: operations.Span(), inline: inlineChanges(operations.Text()), target: target}}
			return err
		}
		k.patches, err = readPatches([]*tree.Node{document})
	case "PatchStrategicMergeTransformer":
		k.patches, err = readPatches(slices.Concat(document.Get("paths").Items(), document.Get("patches").OneOrMany()))
	case "ReplacementTransformer":
		err = k.readReplacements(document.Get("replacements"))
	default:
		if kind != nil && document.Get("apiVersion").Value() != "builtin" { // a plug-in can do anything
			*k = unreadTransformer(kind.Span())
		}
	}
	return err
}

// unreadTransformer stands for a transformer that may set any image.
func unreadTransformer(at engine.Span) kustomization {
	return kustomization{patches: []patch{{at: at, inline: []change{{opaque: true}}}}}
}

// transformers returns those that an entry names. A directory gives those that are its resources.
func (r *renderer) transformers(k *kustomization, entry model.Text) []kustomization {
	file := r.find(k, entry)
	switch {
	case strings.Contains(entry.Value, "\n") && !mayChangeImages(entry.Value) && !strings.Contains(entry.Value, "path"):
		return nil // it is written in place, and leaves images alone
	case file == nil || r.open[file] || !r.spend(k.file, stepsPerFile):
		return []kustomization{unreadTransformer(entry.Span)}
	}
	if r.reached[file] = true; !isKustomization(file.Path) {
		all, _ := transformerParser.Get(r.snapshot, file)
		return all
	}
	var all []kustomization
	if inner, ok := kustomizationParser.Get(r.snapshot, file); ok {
		r.open[file] = true
		for _, resource := range inner.resources {
			all = append(all, r.transformers(inner, resource)...)
		}
		delete(r.open, file)
	}
	return all
}
