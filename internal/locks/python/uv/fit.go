package uv

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A fitting holds the dependencies of one project against its entry.
type fitting struct {
	*drift
	project *python.Project
	entry   *project
	// member says that its extras and groups are all locked, and that the root's sources apply.
	member   bool
	recorded map[slot][]record
	sources  map[string]source
}

// A source is an item of tool.uv.sources, with the project that declares it.
type source struct {
	node *tree.Node
	in   *python.Project
}

func (d *drift) compareProject(p *python.Project, entry *project, member bool) []model.Requirement {
	wanted, ok := dependencies(p)
	if !ok {
		d.s.Reject(engine.Problemf(p.File.Whole(), "include-group expands to more than the limit of %d requirements", maxIncluded))
		return nil
	}
	f := fitting{d, p, entry, member, bySlot(entry.records), map[string]source{}}
	if member {
		f.addSources(d.root)
	}
	f.addSources(p)
	var requirements []model.Requirement
	asked, reported := map[slot]bool{}, map[engine.Span]bool{}
	for _, dep := range wanted {
		asked[recordSlot(dep.Section, dep.Name.Value)] = true
		if dep.Name.Value == p.Name.Value || reported[dep.Name.Span] {
			continue // a build backend may spell out the project's own extras; an included group is judged again
		}
		r := f.fit(dep)
		reported[dep.Name.Span] = r.Fit != model.Met
		requirements = append(requirements, r)
	}
	// uv takes Poetry's table for dynamic too.
	dynamic := cmp.Or(p.Dynamic(), p.Tool("poetry").Get("dependencies")) != nil
	for _, at := range f.remembered() {
		if key := recordSlot(at.Section, at.Name.Value); !asked[key] && (at.Section.Group != "" || !dynamic) {
			asked[key] = true
			requirements = append(requirements, model.Requirement{Name: at.Name, Fit: model.Withdrawn})
		}
	}
	return requirements
}

func recordSlot(section python.Section, name string) slot {
	return slot{python.Section{Group: section.Group}, name}
}

// remembered returns the records or, in a lock that keeps none, what the edges show of them.
func (f fitting) remembered() []record {
	if f.entry.records != nil {
		return f.entry.records
	}
	var records []record
	for at, edges := range f.entry.edges {
		name := model.Text{Value: at.name, Span: edges[0].Name.Span}
		records = append(records, record{python.Dependency{Name: name, Section: at.section}})
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.Name.Span.Start, b.Name.Span.Start) })
	return records
}

func (f fitting) addSources(p *python.Project) {
	for _, node := range p.Tool("uv").Get("sources").Members() {
		f.sources[pep508.Name(node.Key().Value)] = source{node, p}
	}
}

func (f fitting) fit(dep python.Dependency) model.Requirement {
	name := dep.Name.Value
	records := f.recorded[recordSlot(dep.Section, name)]
	remembers := f.entry.records != nil || len(f.entry.edges) == 0
	same := slices.ContainsFunc(records, func(r record) bool { return r.restates(dep) })
	targets, linked := f.targets(dep)
	r := dep.Model()
	switch {
	case name == "" || dep.Obscure && len(records) > 0:
		r.Fit = model.Undecided
		return r
	case remembers && len(records) == 0, !linked && f.mustBeLinked(dep):
		r.Fit = model.Absent
		return r
	case len(records) > 0 && !f.sourceFits(dep, records):
		return f.moved(dep, records[0])
	}
	// Under a marker the targets may be those of another requirement, but not once its range has changed.
	fixed := !f.overridden[name] && (!dep.Conditional || remembers && !same)
	fits := func(pkg *model.Package) bool {
		return !f.lock.released[pkg] || pkg.Floating || dep.Allows(pkg.Version.Value)
	}
	switch {
	case fixed && len(targets) > 0 && !slices.ContainsFunc(targets, fits):
		return dep.Unsatisfied(targets[0].Version, dep.Source)
	case remembers && !same:
		return restated(dep, records)
	case remembers && !dep.Conditional && f.sources[name].node == nil && !slices.ContainsFunc(records, func(r record) bool { return r.covers(dep) }):
		r = restated(dep, records)
		r.Wanted.Value, r.Recorded.Value = marked(r.Wanted.Value, extraMarker(dep)), marked(r.Recorded.Value, records[0].Marker)
	}
	return r
}

// targets returns what the edges for a dependency lead to. An edge that dangles is its own fault.
func (f fitting) targets(dep python.Dependency) (targets []*model.Package, linked bool) {
	if f.entry.pkg == nil {
		targets = f.lock.index[dep.Name.Value]
		return targets, len(targets) > 0
	}
	edges := f.entry.edges[slot{dep.Section, dep.Name.Value}]
	if len(edges) == 0 {
		edges = f.entry.edges[slot{name: dep.Name.Value}]
	}
	for _, edge := range edges {
		targets = append(targets, edge.Targets...)
	}
	return targets, len(edges) > 0
}

func (f fitting) mustBeLinked(dep python.Dependency) bool {
	return !dep.Conditional && !f.overridden[dep.Name.Value] && !f.excluded[dep.Name.Value] && (f.member || dep.Section == python.Section{})
}

// sourceFits reports whether some record is from where the dependency should now come.
func (f fitting) sourceFits(dep python.Dependency, records []record) bool {
	declared, found := f.sources[dep.Name.Value]
	settings := f.root.Tool("uv")
	switch node := declared.node; {
	case node.Kind() == tree.List, cmp.Or(node.Get("marker"), node.Get("extra"), node.Get("group")) != nil:
		return true // which of them applies depends on markers
	case cmp.Or(settings.Get("no-sources"), settings.Get("no-sources-package")) != nil:
		return true
	case !found && !f.member:
		return true // it may have sources from a workspace of its own
	}
	wanted := f.wantedSource(dep)
	return slices.ContainsFunc(records, func(r record) bool {
		switch {
		case !python.SamePlace(wanted, r.Source):
			return false
		case wanted.Kind == model.FromVCS:
			return wanted.Revision.Value == r.Source.Revision.Value
		case wanted.URL.Value == "":
			return true
		case wanted.Kind == model.FromRegistry:
			return !isRemote(wanted.URL.Value) || python.SameAddress(wanted.URL.Value, r.Source.URL.Value)
		case wanted.Kind == model.FromPath && found && !strings.ContainsAny(wanted.URL.Value, `:\$~`) && !path.IsAbs(wanted.URL.Value):
			return path.IsAbs(r.Source.URL.Value) || path.Join(declared.in.File.Dir(), wanted.URL.Value) == f.dirOf(r.Source)
		}
		return true
	})
}

func (f fitting) wantedSource(dep python.Dependency) model.Source {
	declared, found := f.sources[dep.Name.Value]
	switch {
	case !found:
		return dep.Source
	case declared.node.Get("workspace") != nil:
		return model.Source{Kind: model.FromPath}
	case declared.node.Get("index") != nil:
		for _, index := range slices.Concat(f.project.Tool("uv").Get("index").Items(), f.root.Tool("uv").Get("index").Items()) {
			if index.Get("name").Value() == declared.node.Get("index").Value() {
				return model.Source{Kind: model.FromRegistry, URL: index.Get("url").Text()}
			}
		}
	}
	return python.TableSource(declared.node)
}

// moved presents a dependency that was locked from another source.
func (f fitting) moved(dep python.Dependency, was record) model.Requirement {
	dep.Source = f.wantedSource(dep)
	r := dep.Unsatisfied(model.Text{Span: was.Name.Span}, was.Source)
	if r.Locked.Value == "" {
		r.Locked.Value = "it from " + cmp.Or(was.Source.URL.Value, "the default index")
	}
	return r
}
