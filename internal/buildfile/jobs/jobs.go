// Package jobs follows the tasks of build files to jobs: the commands that they would run, in order.
package jobs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/runners"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// A Task follows one part of the repository. Tasks run in parallel.
type Task struct {
	// File keeps the result for later snapshots, under Part. With no file it is not kept.
	File   *engine.File
	Part   string
	Follow func(*script.View) []*model.Job
}

// A driver follows the tasks of one snapshot.
type driver struct {
	snapshot  *engine.Snapshot
	generated script.Generated
}

// All returns the jobs of a repository, by kind: those of the tasks, of each script by itself,
// and then of the further tasks that those jobs call for.
func All(s *engine.Snapshot, generated script.Generated, tasks []Task, further func([]*model.Job) []Task) []*model.Job {
	d := driver{s, generated}
	jobs := d.runAll(append(tasks, d.standalone()...)) // last, so that a limit takes them first
	jobs = append(jobs, d.runAll(d.libraries(jobs))...)
	jobs = append(jobs, d.runAll(further(jobs))...)
	slices.SortStableFunc(jobs, func(a, b *model.Job) int { return int(a.Kind - b.Kind) })
	return jobs
}

// NewWalker returns a walker that follows every task runner, for a job that starts with mounts.
func NewWalker(v *script.View, job *model.Job, mounts *model.Mount) *shell.Walker {
	return shell.NewWalker(v, runners.All, job, mounts)
}

// SpelledOut returns the jobs without the commands that only stand for an action, as `git clone` does for
// a checkout. Those install nothing, and the mounts already say what they write.
func SpelledOut(jobs []*model.Job) []*model.Job {
	standsIn := func(c *model.Command) bool { return c.Editor == nil && c.Step != nil }
	jobs = slices.Clone(jobs)
	for i, job := range jobs {
		if slices.ContainsFunc(job.Commands, standsIn) {
			jobs[i] = new(*job)
			jobs[i].Commands = slices.DeleteFunc(slices.Clone(job.Commands), standsIn)
		}
	}
	return jobs
}
