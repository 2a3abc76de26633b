package uv

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks/python"
	"github.com/lockcheck/lockcheck/internal/version/pep508"
)

// A wish is a dependency as uv would record it: from one source, under one condition.
type wish struct {
	python.Dependency
	when *pep508.Condition
	// table is the item of tool.uv.sources that it follows, if any, and owner the project that has it.
	table *tree.Node
	owner *python.Project
	// anywhere says that the repository does not show which source applies.
	anywhere bool
}

// A source is an item of tool.uv.sources, with the project that declares it.
type source struct {
	node  *tree.Node
	owner *python.Project
}

// sourcesOf returns the sources of a project by name: its own, and then those of its workspace.
func (d *drift) sourcesOf(p, workspace *python.Project) map[string]source {
	sources := map[string]source{}
	if d.settings.Get("no-sources").True() {
		return sources
	}
	for _, owner := range []*python.Project{workspace, p} {
		for _, node := range owner.Tool("uv").Get("sources").Members() {
			sources[pep508.Name(node.Key().Value)] = source{node, owner}
		}
	}
	for _, name := range d.settings.Get("no-sources-package").Values() {
		delete(sources, pep508.Name(name))
	}
	return sources
}

// wishes splits a dependency by its sources. What their markers leave over comes from where it says itself.
func (f fitting) wishes(dep dependency) []wish {
	plain := wish{Dependency: dep.Dependency, when: pep508.And(pep508.ParseCondition(dep.Marker), dep.pythons)}
	if dep.Section.Extra != "" {
		plain.when = pep508.And(plain.when, pep508.Extra(dep.Section.Extra))
	}
	declared := f.sources[dep.Name.Value]
	// Releases of uv differ on whether the root's sources reach a member that lies inside another project.
	if plain.anywhere = f.member && f.workspace != f.root && declared.owner != f.project; declared.node == nil {
		return []wish{plain}
	}
	var all []wish
	var taken []*pep508.Condition
	for _, table := range declared.node.OneOrMany() {
		extra, group := pep508.Name(table.Get("extra").Value()), pep508.Name(table.Get("group").Value())
		if extra != "" && extra != dep.Section.Extra || group != "" && group != dep.Section.Group {
			continue
		}
		w, marker := plain, pep508.ParseCondition(table.Get("marker").Value())
		w.table, w.owner, w.Source, w.when = table, declared.owner, f.sourceOf(table), pep508.And(plain.when, marker)
		if marker == nil {
			return []wish{w}
		}
		w.Conditional, plain.Conditional = true, true
		all, taken = append(all, w), append(taken, marker)
	}
	if len(taken) > 0 {
		plain.when = pep508.And(plain.when, pep508.Not(pep508.Or(taken...)))
	}
	return slices.DeleteFunc(append(all, plain), func(w wish) bool { return !new(pep508.Solver).Possible(w.when) })
}

func (f fitting) sourceOf(table *tree.Node) model.Source {
	if table.Get("workspace") != nil {
		return model.Source{Kind: model.FromPath}
	}
	if name := table.Get("index"); name != nil {
		for _, index := range slices.Concat(f.project.Tool("uv").Get("index").Items(), f.workspace.Tool("uv").Get("index").Items()) {
			if index.Get("name").Value() == name.Value() {
				return model.Source{Kind: model.FromRegistry, URL: index.Get("url").Text()}
			}
		}
	}
	return python.TableSource(table)
}

// sameSource reports whether a record is from where a wish would come.
func (f fitting) sameSource(w wish, r record) bool {
	wanted, was := w.Source.URL.Value, r.Source.URL.Value
	switch {
	case w.anywhere:
		return true
	case !python.SamePlace(w.Source, r.Source):
		return false
	case w.Source.Kind == model.FromVCS:
		return w.Source.Revision.Value == r.Source.Revision.Value && (w.table == nil || sameQuery(w.table, was))
	case w.Source.Kind == model.FromRegistry && isRemote(wanted):
		return python.SameAddress(wanted, was)
	case w.Source.Kind == model.FromRegistry:
		return (w.table == nil) == (was == "")
	case w.table.Get("path") != nil && !strings.ContainsAny(wanted, `:\$~`) && !path.IsAbs(wanted):
		return path.IsAbs(was) || path.Join(w.owner.File.Dir(), wanted) == f.dirOf(r.Source)
	}
	return true
}

// sameQuery reports whether a recorded repository has the table's kind of reference, and its subdirectory.
func sameQuery(table *tree.Node, recorded string) bool {
	_, text, _ := strings.Cut(recorded, "?")
	query, _ := url.ParseQuery(text) // what is damaged matches nothing
	if strings.Contains(table.Get("git").Value(), "#") {
		return true
	}
	return path.Clean(table.Get("subdirectory").Value()) == path.Clean(query.Get("subdirectory")) &&
		(table.Get("tag") != nil) == query.Has("tag") && (table.Get("branch") != nil) == query.Has("branch")
}

// The forms in which a lock holds a directory.
const (
	editable  = "editable"
	directory = "directory"
	virtual   = "virtual"
)

func formOf(table *tree.Node) string {
	return cmp.Or(table.Get(editable), table.Get(directory), table.Get(virtual)).Key().Value
}

// wantedForm returns the form of a path dependency, where that is not the recorded one.
func (f fitting) wantedForm(w wish, r record) (form string, differs bool) {
	if w.table.Get("path") == nil || r.form == "" || w.anywhere {
		return "", false
	}
	target := python.ProjectIn(f.s, f.dirOf(r.Source))
	packaged := cmp.Or(w.table.Get("package"), target.Tool("uv").Get("package"))
	switch {
	case r.form == virtual && (target == nil || f.lock.revision < 3 && !packaged.True()):
		return "", false // until then, a directory with no build system was virtual
	case w.table.Get(editable).True():
		form = editable
	case packaged != nil && !packaged.True():
		form = virtual
	default:
		form = directory
	}
	return form, form != r.form
}

// moved presents a dependency that was locked from another source.
func moved(w wish, was record) model.Requirement {
	r := w.Unsatisfied(model.Text{Span: was.Name.Span}, was.Source)
	if r.Locked.Value == "" || r.Locked.Value == r.Wanted.Value {
		r.Locked.Value = "it from " + cmp.Or(was.Source.URL.Value, "the default index")
	}
	return r
}
