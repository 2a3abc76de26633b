package taskfile

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Runner follows Task into its tasks.
var Runner = &shell.Runner{
	Programs: "task go-task",
	Defaults: defaults,
	Named:    Named,
	Call:     command,
	Whole: func(w *shell.Walker, start shell.Start, name string) {
		invocation{file: w.OpenTasks(start.Dir, name), at: model.Join(start.Dir, name), dir: start.Dir}.begin(w, start, func(r *run) {
			for _, t := range r.all {
				r.follow(t, nil, start)
			}
		})
	},
}

var syntax = argv.Syntax{Valued: "-d --dir -t --taskfile -C --concurrency -I --interval -o --output --output-group-begin --output-group-end --sort"}

// An invocation is what Task is started with.
type invocation struct {
	// file lies at a path, and its tasks start in dir.
	file      *engine.File
	at, dir   string
	variables map[string]string
}

func command(w *shell.Walker, start shell.Start, c *model.Command) {
	own, passed := shell.CutArguments(c.Args)
	line := syntax.Parse(own)
	if line.Has("-n --dry -l --list -a --list-all --summary --status -i --init -g --global --completion --version -h --help") {
		return
	}
	call := invocation{variables: map[string]string{"CLI_ARGS": shell.Quoted(passed...)}}
	dir := model.Join(start.Dir, line.Value("-d --dir").Value)
	if line.Has("-t --taskfile") {
		call.file, call.at = w.Given(start.Dir, line.Value("-t --taskfile").Value, defaults)
	} else {
		call.file, call.at = w.Nearest(dir, defaults)
	}
	if call.dir = path.Dir(call.at); line.Has("-d --dir") && line.Has("-t --taskfile") {
		call.dir = dir
	}
	var names []string
	for _, operand := range line.Operands {
		if name, value, assigns := strings.Cut(operand.Value, "="); assigns {
			call.variables[name] = value
		} else {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	call.begin(w, start, func(r *run) {
		for _, name := range names {
			r.follow(r.find(name), nil, start)
		}
	})
}

func (call invocation) begin(w *shell.Walker, start shell.Start, follow func(*run)) {
	if call.file == nil {
		return
	}
	values := map[string]string{"ROOT_DIR": call.dir, "ROOT_TASKFILE": call.at, "USER_WORKING_DIR": start.Dir, "TASK_EXE": "task"}
	for name, word := range start.Env {
		values[name] = word.Value
	}
	if args, given := call.variables["CLI_ARGS"]; given {
		values["CLI_ARGS"] = args
	}
	start.Dir, start.Shell, start.Flags = call.dir, "bash", []string{"-e"}
	w.Tasks(func(tasks *shell.Tasks) {
		r := &run{walker: w, tasks: tasks, overrides: call.variables, inherited: start.Env, named: map[string]*task{}, done: map[*task]bool{}}
		w.Enter("taskfile "+call.file.Path, func() { r.load(call.file, call.at, place{[]string{""}, start, &scope{values: values}}) })
		follow(r)
	})
}
