package uv

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

// compareIndexes finds a direct dependency from an index that the project does not name. Only a
// project that names its default index says enough: otherwise a person's own settings may choose it.
func (d *drift) compareIndexes() []model.Requirement {
	main := defaultIndex(d.settings)
	if !isRemote(main.Value) {
		return nil
	}
	named := slices.Concat(d.lock.registries, python.Registries(d.settings), python.Registries(d.nearby), python.Registries(d.root.Tool("uv")))
	var edges []model.Edge
	for _, entry := range d.lock.projects {
		edges = append(edges, entry.pkg.Edges...)
	}
	for _, r := range d.lock.top.records {
		edges = append(edges, model.Edge{Targets: d.lock.index[r.Name.Value]})
	}
	seen := map[string]bool{}
	for _, edge := range edges {
		for _, pkg := range edge.Targets {
			index := pkg.Source.URL
			if !d.lock.released[pkg] || seen[index.Value] || !isRemote(index.Value) {
				continue
			}
			seen[index.Value] = true
			if !slices.ContainsFunc(named, func(r model.Registry) bool { return python.SameAddress(r.URL.Value, index.Value) }) {
				return []model.Requirement{changed("index", main, index)}
			}
		}
	}
	return nil
}

func defaultIndex(settings *tree.Node) model.Text {
	var url *tree.Node
	if i := slices.IndexFunc(settings.Get("index").Items(), func(index *tree.Node) bool { return index.Get("default").True() }); i >= 0 {
		url = settings.Get("index").Item(i).Get("url")
	}
	return cmp.Or(url, settings.Get("index-url")).Text()
}
