package taskfile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A run is one call of Task.
type run struct {
	walker *shell.Walker
	tasks  *shell.Tasks
	// overrides are the NAME=VALUE arguments, and inherited is the environment.
	overrides map[string]string
	inherited map[string]model.Word

	// all has the tasks in the order of the files, and named each by its name and aliases.
	all   []*task
	named map[string]*task
	// done has the tasks that have run with no variables from their caller.
	done map[*task]bool
}

// A place is what a Taskfile gives its tasks.
type place struct {
	// prefixes are its namespace and the aliases of that, each with its colon.
	prefixes []string
	start    shell.Start
	scope    *scope
}

type task struct {
	place
	name string
	node *tree.Node
}

// maxAliases bounds the names of one namespace, which multiply as includes nest.
const maxAliases = 16

// load adds the tasks of a file, which lies at a path, and of those that it includes.
func (r *run) load(file *engine.File, at string, p place) {
	root, ok := Parser.Get(r.walker.Snapshot, file)
	if !ok || !r.tasks.Spend(len(file.Text())) {
		return
	}
	p.scope = p.scope.inner()
	p.scope.values["TASKFILE"], p.scope.values["TASKFILE_DIR"] = at, path.Dir(at)
	p.start.Flags = slices.Concat(p.start.Flags, root.Get("set").Values())
	r.define(root.Get("vars"), p.scope, p.start, r.overrides)
	maps.Copy(p.scope.values, r.overrides) // one that the file does not define comes too late for those that it does
	p.start = r.export(root.Get("env"), p.scope, p.start)
	for _, node := range root.Get("tasks").Members() {
		t := &task{p, p.prefixes[0] + node.Key().Value, node}
		r.all = append(r.all, t)
		for _, prefix := range p.prefixes {
			for _, name := range append(node.Get("aliases").Values(), node.Key().Value) {
				r.named[prefix+name] = t
			}
		}
	}
	for _, include := range root.Get("includes").Members() {
		r.include(include, path.Dir(at), p)
	}
}

func (r *run) include(include *tree.Node, dir string, p place) {
	file, at := r.walker.Given(dir, r.expand("taskfile", shortFor(include, "taskfile").Text(), p.scope), defaults)
	if file == nil {
		return
	}
	if given := include.Get("dir"); given != nil {
		p.start.Dir = model.Join(dir, r.expand("dir", given.Text(), p.scope))
	} else if include.Kind() == tree.Map {
		p.start.Dir = dir
	}
	if !include.Get("flatten").True() {
		var prefixes []string
		for _, outer := range p.prefixes {
			for _, name := range append([]string{include.Key().Value}, include.Get("aliases").Values()...) {
				prefixes = append(prefixes, outer+name+":")
			}
		}
		p.prefixes = prefixes[:min(len(prefixes), maxAliases)]
	}
	p.scope = p.scope.inner()
	r.define(include.Get("vars"), p.scope, p.start, nil)
	r.walker.Enter("taskfile "+file.Path, func() { r.load(file, at, p) })
}

// define adds variables to a scope, but for those that are overridden.
func (r *run) define(variables *tree.Node, s *scope, start shell.Start, overrides map[string]string) {
	for _, variable := range variables.Members() {
		name := variable.Key().Value
		value, overridden := overrides[name]
		if !overridden {
			value = r.value(variable, s, start)
		}
		s.values[name] = value
	}
}

// value returns that of a variable, and follows the command that gives it.
func (r *run) value(variable *tree.Node, s *scope, start shell.Start) string {
	name := variable.Key().Value
	if variable.Kind() < tree.List {
		return r.expand(name, variable.Text(), s)
	}
	r.shell(variable.Get("sh"), s, start, nil)
	return script.Placeholder(name)
}

// export adds the variables of an `env` to the environment. Templates see them too, behind any of `vars`.
func (r *run) export(env *tree.Node, s *scope, start shell.Start) shell.Start {
	exported := map[string]model.Word{}
	for _, variable := range env.Members() {
		name := variable.Key().Value
		if _, kept := r.inherited[name]; !kept {
			exported[name] = model.Word{Text: model.Text{Value: r.value(variable, s, start), Span: variable.Span()}, Origin: variable.Span()}
			if _, defined := s.get(name); !defined {
				s.values[name] = exported[name].Value
			}
		}
	}
	return r.tasks.Export(start, exported)
}

// find returns the task that a name means, or nil.
func (r *run) find(name string) *task {
	if t := r.named[name]; t != nil {
		return t
	}
	if t := r.named[name+":default"]; t != nil {
		return t
	}
	r.tasks.Spend(16 * len(r.all))
	for _, t := range r.all {
		if matched, _ := path.Match(t.name, name); matched && strings.Contains(t.name, "*") {
			return t
		}
	}
	return nil
}
