// Package jobs follows the tasks of build files to jobs: the commands that they would run, in order.
package jobs

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// All returns the jobs of a repository, by kind: those of the tasks, of each script by itself,
// and then of the further tasks that those jobs call for.
func All(s *engine.Snapshot, tasks []Task, further func([]*model.Job) []Task) []*model.Job {
	paths := listing(s)
	jobs := runAll(s, append(tasks, standalone(s)...), paths) // last, so that a limit takes them first
	jobs = append(jobs, runAll(s, libraries(s, jobs), paths)...)
	jobs = append(jobs, runAll(s, further(jobs), paths)...)
	slices.SortStableFunc(jobs, func(a, b *model.Job) int { return int(a.Kind - b.Kind) })
	return jobs
}

// Echoes returns those of the commands that matter whose text is also reached in a way that tells
// more: a script's by a CI job, or an action's by a workflow that uses it.
func Echoes(jobs []*model.Job, matters func(name string) bool) map[*model.Command]bool {
	type site struct {
		file   *engine.File
		offset int
	}
	distance := func(c *model.Command) model.JobKind {
		if c.Job.Kind == model.Standalone && c.Span.File == c.Job.Name.Span.File {
			return model.Standalone + 1
		}
		return max(c.Job.Kind, model.DevContainer)
	}
	var commands []*model.Command
	nearest := map[site]model.JobKind{}
	for _, job := range jobs {
		for _, c := range job.Commands {
			if !matters(c.Name) {
				continue
			}
			at := site{c.Span.File, c.Span.Start}
			if known, ok := nearest[at]; !ok || distance(c) < known {
				nearest[at] = distance(c)
			}
			commands = append(commands, c)
		}
	}
	echoes := map[*model.Command]bool{}
	for _, c := range commands {
		if nearest[site{c.Span.File, c.Span.Start}] < distance(c) {
			echoes[c] = true
		}
	}
	return echoes
}
