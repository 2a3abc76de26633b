package kubernetes

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A fieldCopy is an entry of `replacements` that writes some other field into an image.
type fieldCopy struct {
	at     engine.Span
	target *target
	// container is empty unless the entry picks one by its name.
	container string
}

var copiesParser = &engine.Parser[[]fieldCopy]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) ([]fieldCopy, error) {
	root, err := tree.YAML(r)
	if err != nil {
		return nil, engine.Doubt(r.File, err)
	}
	return readCopies(root.OneOrMany())
}}

func (k *kustomization) readReplacements(list *tree.Node) (err error) {
	for _, item := range list.Items() {
		if name := item.Get("path").Value(); name != "" {
			k.copyFiles = append(k.copyFiles, name)
		}
	}
	k.copies, err = readCopies(list.Items())
	return err
}

func readCopies(entries []*tree.Node) ([]fieldCopy, error) {
	var copies []fieldCopy
	for _, entry := range entries {
		for _, to := range entry.Get("targets").Items() {
			selected, err := readTarget(to.Get("select"))
			if err != nil {
				return nil, err
			}
			for _, field := range to.Get("fieldPaths").Items() {
				if selected != nil && strings.HasSuffix(field.Value(), ".image") {
					_, rest, _ := strings.Cut(field.Value(), "[name=")
					name, _, _ := strings.Cut(rest, "]")
					copies = append(copies, fieldCopy{field.Span(), selected, name})
				}
			}
		}
	}
	return copies, nil
}

// markCopied notes the images that a kustomization's `replacements` may overwrite.
func (r *renderer) markCopied(k *kustomization, all []deployed) {
	copies := slices.Clip(k.copies)
	for _, name := range k.copyFiles {
		more, _ := copiesParser.Get(r.snapshot, r.snapshot.Beside(k.file, name))
		copies = append(copies, more...)
	}
	if !r.spend(k.file, len(all)*len(copies)) {
		return
	}
	for _, c := range copies {
		for i, d := range all {
			if c.target.selects(d.object) && (c.container == "" || c.container == d.name) {
				all[i].patched = c.at
			}
		}
	}
}
