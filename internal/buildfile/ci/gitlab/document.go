package gitlab

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A document is one file of a pipeline.
type document struct {
	root *tree.Node
	// inputs are those of its spec header.
	inputs *tree.Node
}

var parser = &engine.Parser[document]{Limit: tree.YAMLLimit, Parse: func(r *engine.Reading) (document, error) {
	documents, err := tree.YAMLDocuments(r)
	switch {
	case err != nil && strings.Contains(r.Text, "{%"):
		return document{}, format.UnlessTemplate(r, err)
	case err != nil || len(documents) == 0:
		return document{}, err
	case len(documents) == 1:
		return document{root: documents[0]}, documents[0].Want(tree.Map)
	case len(documents) > 2 || documents[0].Get("spec") == nil:
		return document{}, engine.Problemf(documents[len(documents)-1].Span(), "a pipeline is one YAML document, after an optional spec header")
	}
	return document{root: documents[1], inputs: documents[0].Get("spec", "inputs")}, documents[1].Want(tree.Map)
}}

func named(name string) bool {
	return strings.HasSuffix(name, ".gitlab-ci.yml") || strings.HasSuffix(name, ".gitlab-ci.yaml")
}

// isComponent reports whether a file is a component that the repository publishes.
func isComponent(s *engine.Snapshot, f *engine.File) bool {
	return format.Mentions(s, f, "spec:") && strings.Contains("\n"+f.Text(), "\nspec:") && !strings.Contains(f.Text(), "apiVersion:")
}

func inTemplates(name string) bool {
	rest, ok := strings.CutPrefix(name, "templates/")
	_, inner, nested := strings.Cut(rest, "/")
	return ok && (inner == "template.yml" || !nested && strings.HasSuffix(rest, ".yml"))
}
