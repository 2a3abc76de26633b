package ion

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

var manifestClauses = model.Clauses{"manifest-in-sync": "lock-closure-completeness"}

type atomManifest struct {
	*model.Manifest
	// intent is all that can bear on resolution: every table but [package], as any may come to hold overrides.
	intent string
}

var manifestParser = &engine.Parser[*atomManifest]{Parse: parseManifest}

func manifestOf(s *engine.Snapshot, lock *engine.File) (*atomManifest, bool) {
	return manifestParser.Get(s, cmp.Or(s.Beside(lock, "atom.toml"), s.Beside(lock, "ion.toml")))
}

// Intent returns a text that is equal for manifests which resolve alike, and false if a lock has no manifest.
func Intent(s *engine.Snapshot, l *Lock) (string, bool) {
	manifest, ok := manifestOf(s, l.File)
	if !ok {
		return "", false
	}
	return manifest.intent, true
}

// spell writes nodes in one way, whatever their layout and the order of their keys.
func spell(text *strings.Builder, nodes []*tree.Node) {
	byKey := func(a, b *tree.Node) int { return cmp.Compare(a.Key().Value, b.Key().Value) }
	for _, node := range slices.SortedStableFunc(slices.Values(nodes), byKey) {
		fmt.Fprintf(text, "%q=%q{", node.Key().Value, node.Value())
		spell(text, slices.Concat(node.Members(), node.Items()))
		text.WriteString("}")
	}
}

func parseManifest(r *engine.Reading) (*atomManifest, error) {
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
	var intent strings.Builder
	spell(&intent, slices.DeleteFunc(slices.Clone(root.Members()), func(n *tree.Node) bool { return n.Key().Value == "package" }))
	return &atomManifest{manifest, intent.String()}, nil
}

// answer returns the manifest as a lock answers it, and marks the roots among the lock's entries.
// Only exact constraints are evaluated: the lock does not say by which scheme an atom's versions are ordered.
func answer(parsed *model.Manifest, byEdge map[string]*model.Package) *model.Manifest {
	manifest := *parsed
	manifest.Requirements = slices.Clone(parsed.Requirements)
	for i := range manifest.Requirements {
		requirement := &manifest.Requirements[i]
		if pkg := byEdge[requirement.Name.Value]; pkg != nil {
			pkg.Root, requirement.Locked = true, pkg.Version
			if excludes(requirement.Wanted.Value, pkg.Version.Value) {
				requirement.Fit = model.Unsatisfied
			}
		} else {
			requirement.Fit = model.Absent
		}
	}
	return &manifest
}
