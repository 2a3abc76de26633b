// Package jobs turns each kind of build file into jobs: the commands that it would run, in order.
package jobs

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/docker"
	"github.com/lockcheck/lockcheck/internal/buildfile/dockerfile"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// All returns the jobs of a repository, by kind. To the Dockerfiles that it is given it adds those that commands build.
func All(s *engine.Snapshot, dockerfiles []*dockerfile.File) []*model.Job {
	tasks, paths := slices.Concat(workflows(s), pipelines(s), devContainers(s)), listing(s)
	followed := map[*dockerfile.File]bool{}
	for _, f := range dockerfiles {
		tasks, followed[f] = append(tasks, image(f)), true
	}
	jobs := runAll(s, append(tasks, standalone(s)...), paths) // last, so that a limit takes them first
	jobs = append(jobs, runAll(s, libraries(s, jobs), paths)...)
	for _, build := range docker.Images(s, jobs, nil).Builds {
		if f, ok := dockerfile.Parser.Get(s, build.Dockerfile); ok && !followed[f] {
			jobs, followed[f] = append(jobs, image(f).run(s, paths)...), true
		}
	}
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

// checkout is the repository where commands expect it.
func checkout() *model.Mount { return &model.Mount{At: model.Checkout, Source: "."} }

// environment is the variables of a command.
type environment = map[string]model.Word

func with(env, more environment) environment {
	if len(more) == 0 {
		return env
	}
	joined := make(environment, len(env)+len(more))
	maps.Copy(joined, env)
	maps.Copy(joined, more)
	return joined
}

func literal(value string) model.Word { return model.Word{Text: model.Text{Value: value}} }

// word returns a value that a build file has expanded, as a shell's word.
func word(value expand.Value, at engine.Span) model.Word {
	text := strings.ReplaceAll(value.Text, expand.Outside, script.Placeholder(value.Missing))
	return model.Word{Text: model.Text{Value: text, Span: at}, Origin: at}
}

// substitute returns a source in which each range that ranges yields is replaced.
func substitute(source *script.Source, ranges func(func(int, int) bool), replacement func(string) string) *script.Source {
	replaced, from := &script.Source{}, 0
	for start, end := range ranges {
		replaced.Append(source, from, start)
		replaced.Insert(replacement(source.Text()[start:end]), source.Span(start, end))
		from = end
	}
	if from == 0 {
		return source
	}
	replaced.Append(source, from, len(source.Text()))
	return replaced
}

// delimited yields the range of each text between two marks, marks included.
func delimited(text, open, shut string) func(func(int, int) bool) {
	return func(yield func(int, int) bool) {
		for from := 0; ; {
			before, rest, opened := strings.Cut(text[from:], open)
			inside, _, closed := strings.Cut(rest, shut)
			start := from + len(before)
			if from = start + len(open) + len(inside) + len(shut); !opened || !closed || !yield(start, from) {
				return
			}
		}
	}
}
