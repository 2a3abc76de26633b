package jobs

import (
	"reflect"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

const (
	// maxCommands bounds the memory of all jobs together: each script that sources a library runs its commands again.
	maxCommands = 500_000
	// variablesPerCommand is how many variables of an environment take the memory of one command.
	variablesPerCommand = 4
)

// runAll runs tasks in parallel. Past the limit it reports the files of the rest, in the order of the tasks.
func (d driver) runAll(tasks []Task) []*model.Job {
	var finished atomic.Int64
	results := iter.Map(tasks, func(t *Task) []*model.Job {
		if t.File != nil && finished.Load() > maxCommands {
			return nil
		}
		jobs := d.run(*t)
		finished.Add(weight(jobs))
		return jobs
	})
	var jobs []*model.Job
	var total int64
	for i, result := range results {
		if file := tasks[i].File; total > maxCommands && file != nil {
			problem := engine.Problemf(file.Whole(), "the repository runs more than the limit of %d commands, so those of this file are not checked", maxCommands)
			problem.Help = "exclude the scripts that no build uses"
			d.snapshot.Reject(problem.Of(engine.Doubtful))
			continue
		}
		if result == nil && finished.Load() > maxCommands { // later tasks may have overtaken it
			result = d.run(tasks[i])
		}
		jobs, total = append(jobs, result...), total+weight(result)
	}
	return jobs
}

// weight returns the memory of jobs, in commands. An environment that commands share counts once.
func weight(jobs []*model.Job) int64 {
	commands, variables := 0, 0
	counted := map[uintptr]bool{}
	for _, job := range jobs {
		commands += len(job.Commands)
		for _, c := range job.Commands {
			if env := reflect.ValueOf(c.Env).Pointer(); !counted[env] {
				variables, counted[env] = variables+len(c.Env), true
			}
		}
	}
	return int64(commands + variables/variablesPerCommand)
}
