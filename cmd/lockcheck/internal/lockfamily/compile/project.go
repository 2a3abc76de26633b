package compile

import (
	"maps"
	"slices"
)

const projectName = "lockcheck-input"

// A project is a pyproject.toml, the only input in which uv can bind a package to an index.
type project struct {
	Project struct {
		Name           string   `toml:"name"`
		Version        string   `toml:"version"`
		RequiresPython string   `toml:"requires-python"`
		Dependencies   []string `toml:"dependencies"`
	} `toml:"project"`
	Tool struct {
		UV struct {
			// Workspace keeps uv from looking for one in the directories above.
			Workspace struct{}                 `toml:"workspace"`
			Indexes   []projectIndex           `toml:"index,omitempty"`
			Sources   map[string]projectSource `toml:"sources,omitempty"`
		} `toml:"uv"`
	} `toml:"tool"`
}

type projectIndex struct {
	Name     string `toml:"name"`
	URL      string `toml:"url"`
	Format   string `toml:"format,omitempty"`
	Explicit bool   `toml:"explicit"`
}

type projectSource struct {
	Index string `toml:"index"`
}

func (r *request) project(a attempt) project {
	var p project
	p.Project.Name, p.Project.Version, p.Project.RequiresPython = projectName, "0", ">="+r.policy.Python
	p.Project.Dependencies = append(append([]string{}, r.dependencies...), a.listed...)
	uv := &p.Tool.UV
	uv.Sources = map[string]projectSource{}
	for _, name := range slices.Sorted(maps.Keys(r.bound)) {
		index := projectIndex{Name: r.bound[name].Name, URL: r.urls[r.bound[name]], Explicit: true}
		if r.bound[name].Flat {
			index.Format = "flat"
		}
		if uv.Sources[name] = (projectSource{Index: index.Name}); !slices.Contains(uv.Indexes, index) {
			uv.Indexes = append(uv.Indexes, index)
		}
	}
	return p
}
