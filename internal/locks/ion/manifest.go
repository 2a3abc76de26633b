package ion

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

var manifestClauses = model.Clauses{"manifest-in-sync": "lock-closure-completeness"}

var manifestParser = &engine.Parser[*model.Manifest]{Parse: parseManifest}

func parseManifest(r *engine.Reading) (*model.Manifest, error) {
	root, err := tree.TOML(r)
	if err != nil {
		return nil, format.UnlessTemplate(r, err)
	}
	from := root.Get("deps", "from")
	if err := cmp.Or(root.Get("deps").Want(tree.Map), from.Want(tree.Map)); err != nil {
		return nil, err
	}
	manifest := &model.Manifest{File: r.File, Ecosystem: model.Ion, Clauses: manifestClauses}
	for _, set := range from.Members() {
		if err := set.Want(tree.Map); err != nil {
			return nil, err
		}
		for _, dep := range set.Members() {
			// ion normalises a label as it reads it.
			name := model.Text{Value: set.Key().Value + "." + norm.NFKC.String(dep.Key().Value), Span: dep.Key().Span}
			manifest.Requirements = append(manifest.Requirements, model.Requirement{Name: name, Wanted: dep.Text()})
		}
	}
	// A set is one mirror, a list of them, or a table with such a list.
	for node := range root.Get("package", "sets").All() {
		if node.Kind() == tree.String {
			manifest.Registries = append(manifest.Registries, model.Registry{URL: node.Text(), Role: model.HintedRegistry})
		}
	}
	return manifest, nil
}

// answer returns the manifest as a lock answers it, and marks the roots among the lock's entries.
// Ranges are not evaluated: the lock does not say by which scheme an atom's versions are ordered.
func answer(parsed *model.Manifest, byEdge map[string]*model.Package) *model.Manifest {
	manifest := *parsed
	manifest.Requirements = slices.Clone(parsed.Requirements)
	for i := range manifest.Requirements {
		requirement := &manifest.Requirements[i]
		if pkg := byEdge[requirement.Name.Value]; pkg != nil {
			pkg.Root, requirement.Locked = true, pkg.Version
		} else {
			requirement.Fit = model.Absent
		}
	}
	return &manifest
}
