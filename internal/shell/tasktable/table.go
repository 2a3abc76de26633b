// Package tasktable follows Deno and mise into the tasks that their configuration files list.
package tasktable

import (
	"path"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A task is some scripts that run in turn, after the tasks that it needs.
type task struct {
	name    string
	needs   []string
	scripts []*script.Source
	// dir is where it runs, as seen from its file.
	dir   string
	shell string
	flags []string
}

// A table is the tasks of one file, in its order.
type table struct {
	tasks  []*task
	byName map[string]*task
}

func (t *table) add(one *task, aliases ...string) {
	if t.byName == nil {
		t.byName = map[string]*task{}
	}
	t.tasks = append(t.tasks, one)
	for _, name := range append(aliases, one.name) {
		t.byName[name] = one
	}
}

// A tool says where a program keeps its tasks. Its parser passes over a file that it cannot read,
// since the reader of manifests reports that.
type tool struct {
	files  argv.Set
	parser *engine.Parser[*table]
}

func (t tool) runner(program argv.Set, call func(*shell.Walker, shell.Start, *model.Command)) *shell.Runner {
	return &shell.Runner{Programs: program, Call: call, Defaults: t.files, Named: t.named, Whole: t.whole}
}

func (t tool) named(name string) bool {
	switch path.Ext(name) {
	case ".toml", ".json", ".jsonc":
		return t.files.Has(path.Base(name))
	}
	return false
}

func (t tool) whole(w *shell.Walker, start shell.Start, name string) {
	if listed, ok := t.parser.Get(w.Snapshot, w.OpenTasks(start.Dir, name)); ok {
		done := map[*task]bool{}
		for _, one := range listed.tasks {
			w.Tasks(func(tasks *shell.Tasks) { run{listed, w, tasks, start, done}.follow(one) })
		}
	}
}

// call follows one task of a file, which the job sees at a path.
func (t tool) call(w *shell.Walker, start shell.Start, file *engine.File, at, name string) {
	if listed, ok := t.parser.Get(w.Snapshot, file); ok {
		start.Dir = path.Dir(at)
		w.Tasks(func(tasks *shell.Tasks) { run{listed, w, tasks, start, map[*task]bool{}}.follow(listed.byName[name]) })
	}
}

// A run is one process of a tool, which does each task once.
type run struct {
	*table
	walker  *shell.Walker
	process *shell.Tasks
	start   shell.Start
	done    map[*task]bool
}

func (r run) follow(one *task) {
	if one == nil || r.done[one] || !r.process.Spend(0) {
		return
	}
	r.done[one] = true
	r.walker.Enter("task "+path.Join(r.start.Dir, one.name), func() {
		for _, name := range one.needs {
			r.follow(r.byName[name])
		}
		start := r.start
		start.Dir, start.Shell, start.Flags = model.Join(start.Dir, one.dir), one.shell, one.flags
		for _, source := range one.scripts {
			r.process.Run(start, shell.Line{Source: source})
		}
	})
}
