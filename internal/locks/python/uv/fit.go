package uv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A fitting holds the dependencies of one project against its entry.
type fitting struct {
	*drift
	project, workspace *python.Project
	entry              *project
	// member says that its extras and groups are all locked.
	member bool
	// rewritten says that a build backend may have merged the records, or added to them.
	rewritten bool
	recorded  map[slot][]record
	sources   map[string]source
	// matched has the place of each record that some dependency accounts for.
	matched map[engine.Span]bool
}

func (d *drift) compareProject(p *python.Project, entry *project, member bool) []model.Requirement {
	wanted, ok := dependencies(p)
	if !ok {
		d.s.Reject(engine.Problemf(p.File.Whole(), "include-group expands to more than the limit of %d requirements", maxIncluded))
		return nil
	}
	f := fitting{drift: d, project: p, workspace: p, entry: entry, member: member, recorded: bySlot(entry.records), matched: map[engine.Span]bool{}}
	if p != d.root {
		f.workspace = workspaceOf(d.s, p)
	}
	f.sources = d.sourcesOf(p, f.workspace)
	// A build backend may spell out what the project asks of its own extras.
	isOwn := func(dep dependency) bool { return dep.Name.Value == p.Name.Value && dep.Section.Group == "" }
	f.rewritten = isComputed(p) || p.Root.Get("project", "dynamic") != nil && f.recorded[slot{name: p.Name.Value}] == nil && slices.ContainsFunc(wanted, isOwn)

	var requirements []model.Requirement
	settled, reported := map[slot]bool{}, map[engine.Span]bool{}
	for _, dep := range wanted {
		at := recordSlot(dep.Section, dep.Name.Value)
		r := dep.Model()
		if !f.rewritten || !isOwn(dep) {
			r = f.fit(dep)
		}
		settled[at] = settled[at] || isDrift(r) || f.rewritten || entry.records == nil
		if !reported[dep.Name.Span] && (isDrift(r) || dep.Name.Value != p.Name.Value) { // an included group is judged again
			reported[dep.Name.Span] = isDrift(r)
			requirements = append(requirements, r)
		}
	}
	return append(requirements, f.withdrawn(settled)...)
}

// withdrawn returns the records that nothing accounts for, outside the slots that are settled.
func (f fitting) withdrawn(settled map[slot]bool) []model.Requirement {
	var requirements []model.Requirement
	for _, was := range f.remembered() {
		at := recordSlot(was.Section, was.Name.Value)
		done, asked := settled[at]
		if done || f.matched[was.Name.Span] || was.Section.Group == "" && isComputed(f.project) {
			continue
		}
		settled[at] = true
		r := model.Requirement{Name: was.Name, Fit: model.Withdrawn}
		if asked {
			r.Help = refreshHelp(f.file)
			r.Message = "the lock has " + was.Name.Value + " " + cmp.Or(spell(was.Dependency), "at any version") +
				" as a requirement of " + f.project.File.Path + ", which no longer asks for that"
		}
		requirements = append(requirements, r)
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
		records = append(records, record{Dependency: python.Dependency{Name: name, Section: at.section}})
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.Name.Span.Start, b.Name.Span.Start) })
	return records
}

// fit judges a dependency by the first of its wishes that the lock does not meet.
func (f fitting) fit(dep dependency) model.Requirement {
	r := dep.Model()
	records := f.recorded[recordSlot(dep.Section, dep.Name.Value)]
	if dep.Name.Value == "" || dep.Unknown && len(records) > 0 {
		r.Fit = model.Undecided
		return r
	}
	for _, w := range f.wishes(dep) {
		if judged := f.fitWish(w, records); isDrift(judged) {
			return judged
		}
	}
	return r
}

func (f fitting) fitWish(w wish, records []record) model.Requirement {
	r := w.Model()
	remembers := f.entry.records != nil || len(f.entry.edges) == 0
	same, exact := f.match(w, records)
	targets, linked := f.targets(w.Dependency)
	// Under a marker the targets may be those of another requirement, but not once the record has changed.
	fixed := !f.overridden[w.Name.Value] && (!w.Conditional || remembers && !exact && f.solver.Possible(w.when))
	fits := func(pkg *model.Package) bool {
		return !f.lock.released[pkg] || pkg.Floating || w.Allows(pkg.Version.Value)
	}
	switch {
	case remembers && len(records) == 0:
		r.Fit, r.Soft = model.Absent, w.Name.Value == f.project.Name.Value || !f.solver.Possible(w.when)
	case !linked && f.mustBeLinked(w.Dependency):
		r.Fit = model.Absent
	case remembers && !slices.ContainsFunc(records, func(was record) bool { return f.sameSource(w, was) }):
		r = moved(w, records[0])
	case fixed && len(targets) > 0 && !slices.ContainsFunc(targets, fits):
		r = w.Unsatisfied(targets[0].Version, w.Source)
	case remembers && !exact:
		r = f.misrecorded(w, records)
	case exact:
		if form, differs := f.wantedForm(w, same); differs {
			return reformed(w.Name, form, model.Text{Value: same.form, Span: same.Name.Span})
		}
	}
	// uv leaves a lock alone whose records are the same, or add up to the same.
	if exact && isDrift(r) || !exact && r.Fit == model.Restated {
		r.Help = refreshHelp(f.file)
	}
	return r
}

// match returns a record that says just what a wish does, and notes all that do.
func (f fitting) match(w wish, records []record) (same record, found bool) {
	for _, was := range records {
		if was.restates(w.Dependency) && f.sameSource(w, was) && f.solver.Implies(w.when, was.when) && (f.rewritten || f.solver.Implies(was.when, w.when)) {
			same, found, f.matched[was.Name.Span] = was, true, true
		}
	}
	return same, found
}

// misrecorded presents a wish that has no record of its own. That is an error if those of its
// name leave out an environment or an extra, since an install from the lock then does.
func (f fitting) misrecorded(w wish, records []record) model.Requirement {
	if w.table.Get("marker") != nil {
		w.Marker = cmp.Or(w.Marker, w.table.Get("marker").Value())
	}
	if extra := "extra == '" + w.Section.Extra + "'"; w.Section.Extra != "" { // as a record has it
		w.Marker = strings.TrimPrefix(w.Marker+" and "+extra, " and ")
	}
	r := restated(w.Dependency, records)
	covered := f.solver.Implies(w.when, anyOf(records))
	for _, extra := range extras(w.Extras) {
		covered = covered && slices.ContainsFunc(records, func(was record) bool { return slices.Contains(extras(was.Extras), extra) })
	}
	switch {
	case r.Wanted.Value == r.Recorded.Value:
		r.Message = w.Name.Value + " is required under other conditions than the lock recorded"
	case !covered && !f.overridden[w.Name.Value] && !f.excluded[w.Name.Value]:
		r.Fit, r.Locked = model.Unsatisfied, model.Text{Value: "it only as " + cmp.Or(r.Recorded.Value, "a plain requirement"), Span: r.Recorded.Span}
	}
	return r
}

// anyOf returns the condition under which one of some records counts.
func anyOf(records []record) *pep508.Condition {
	conditions := make([]*pep508.Condition, len(records))
	for i, r := range records {
		conditions[i] = r.when
	}
	return pep508.Or(conditions...)
}

// targets returns what the edges for a dependency lead to. An edge that dangles is its own fault.
func (f fitting) targets(dep python.Dependency) (targets []*model.Package, linked bool) {
	if f.entry.pkg == nil {
		targets = f.lock.index[dep.Name.Value]
		return targets, len(targets) > 0
	}
	edges := f.entry.edges[slot{dep.Section, dep.Name.Value}]
	if len(edges) == 0 && f.member { // the extras and groups of another project may not have been resolved
		edges = f.entry.edges[slot{name: dep.Name.Value}]
	}
	for _, edge := range edges {
		targets = append(targets, edge.Targets...)
	}
	return targets, len(edges) > 0
}

func (f fitting) mustBeLinked(dep python.Dependency) bool {
	name := dep.Name.Value
	if len(f.lock.conflicts) > 0 && f.required[name] != "" {
		return false // uv drops the edge between two members that exclude each other
	}
	return !dep.Conditional && !f.overridden[name] && !f.excluded[name] && name != f.project.Name.Value &&
		(f.member || dep.Section == python.Section{})
}
