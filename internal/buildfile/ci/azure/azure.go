// Package azure reads Azure Pipelines: containers, the repositories that templates come from, and scripts.
package azure

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// Format describes pipelines and their templates. A pipeline may have any name, so the customary ones are told by their keys.
var Format = pipeline.System{
	Name: "Azure Pipelines", Dialect: tree.Dialect{Directive: "${{"}, Claims: named, Certain: certain, Recognizes: recognizes, Read: read,
}.Format()

var customary = []string{"azure-pipeline", "azure_pipeline", "azurepipeline", ".azuredevops/", ".azure/", ".pipelines/", ".ado/", ".vsts", "eng/pipelines/"}

func named(name string) bool {
	return format.IsYAML(name) && !strings.HasPrefix(name, ".github/") &&
		slices.ContainsFunc(customary, func(part string) bool { return strings.Contains(name, part) })
}

func certain(name string) bool {
	return strings.TrimPrefix(path.Base(pipeline.Stem(name, "azure-pipelines.")), ".") == "azure-pipelines"
}

func recognizes(root *tree.Node) bool {
	if root.Get("apiVersion") != nil {
		return false
	}
	return pipeline.HasAny(root, "extends", "trigger", "variables") || pipeline.HasAny(root.Get("resources"), "repositories", "containers") ||
		slices.ContainsFunc([]string{"stages", "jobs", "steps"}, func(key string) bool {
			return root.Get(key).Kind() == tree.List || strings.HasPrefix(root.Get(key).Value(), "${{")
		})
}

// read starts with the files that no other names as a template, so that each template is judged with what it is given.
func read(r *pipeline.Reader, roots []*tree.Node) {
	templates, reached := map[*engine.File]bool{}, map[*engine.File]bool{}
	for _, root := range roots {
		for node := range root.All() {
			if node.Key().Value == "template" {
				templates[locate(r.Snapshot, root.Span().File, node.Value())] = true
			}
		}
	}
	for _, last := range []bool{false, true} {
		for _, root := range roots {
			if file := root.Span().File; !reached[file] && templates[file] == last {
				p := &run{Reader: r, reached: reached, containers: map[string]bool{}, open: map[*engine.File]int{}}
				p.start(root)
			}
		}
	}
}

// locate returns the file of this repository that a template's name means, or nil.
func locate(s *engine.Snapshot, from *engine.File, name string) *engine.File {
	name, self := strings.CutSuffix(strings.ReplaceAll(name, `\`, "/"), "@self")
	if !strings.HasPrefix(name, "/") {
		if file := s.File(path.Join(from.Dir(), name)); file != nil || !self {
			return file
		}
	}
	return s.File(path.Join(".", name))
}
