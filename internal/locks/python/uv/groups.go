package uv

import (
	"slices"

	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// maxIncluded bounds the requirements that include-group may add to one project.
const maxIncluded = 100_000

// A dependency is one that its group, or a group that includes that, may limit to some Pythons.
type dependency struct {
	python.Dependency
	pythons *pep508.Condition
}

// An inclusion is a group as another reaches it, with the limits of the groups on the way.
type inclusion struct {
	group   string
	pythons *pep508.Condition
}

// dependencies returns all that a project asks for as uv records it: with each included group
// repeated. It returns false past the limit.
func dependencies(p *python.Project) (all []dependency, ok bool) {
	own, tables, limits := map[string][]python.Dependency{}, map[string]*tree.Node{}, map[string]*pep508.Condition{}
	for _, d := range p.Dependencies {
		own[d.Section.Group] = append(own[d.Section.Group], d)
	}
	for _, d := range slices.Concat(own[""], legacyGroup(p)) {
		all = append(all, dependency{Dependency: d})
	}
	for _, group := range p.Tool("uv").Get("dependency-groups").Members() {
		limits[pep508.Name(group.Key().Value)] = pep508.Python(group.Get("requires-python").Value())
	}
	groups := p.Root.Get("dependency-groups").Members()
	for _, group := range groups {
		tables[pep508.Name(group.Key().Value)] = group
	}
	work := -len(p.Dependencies)
	for _, group := range groups {
		name := pep508.Name(group.Key().Value)
		seen := map[inclusion]bool{}
		for queue := []inclusion{{name, limits[name]}}; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			if seen[at] || tables[at.group] == nil {
				continue
			}
			seen[at] = true
			if work += len(tables[at.group].Items()); work > maxIncluded {
				return nil, false
			}
			for _, d := range own[at.group] {
				d.Section.Group, d.Conditional = name, d.Conditional || at.pythons != nil
				all = append(all, dependency{d, at.pythons})
			}
			for _, item := range tables[at.group].Items() {
				if included := pep508.Name(item.Get("include-group").Value()); included != "" && included != name {
					queue = append(queue, inclusion{included, pep508.And(at.pythons, limits[included])})
				}
			}
		}
	}
	return all, true
}
