package gitlab

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// listTasks returns a task for each job of a pipeline.
func listTasks(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, pipeline := range pipelines.Get(s) {
		for _, job := range pipeline.Jobs {
			tasks = append(tasks, jobs.Task{Follow: func(v *script.View) []*model.Job { return plain(job).Follow(v) }})
		}
	}
	return tasks
}

func plain(written *Job) *jobs.Plain {
	start := shell.Start{
		Dir: model.Checkout, Shell: "bash", Flags: []string{"-eo", "pipefail"}, Step: &model.Step{},
		Env: jobs.Env{"CI": jobs.Literal("true"), "CI_PROJECT_DIR": jobs.Literal(model.Checkout)},
	}
	for name, definition := range written.Variables {
		value := jobs.Word(written.Expand(definition.Value)[0], definition.Span)
		value.Value, value.Varies = strings.Replace(value.Value, "${CI_PROJECT_DIR}", model.Checkout, 1), true // a run can be given others
		start.Env[name] = value
	}
	switch {
	case written.AllowFailure.Value != "":
		start.Mask = &engine.Note{Span: written.AllowFailure.Span, Message: "allow_failure hides its failure"}
	case written.When.Value == "manual", written.When.Value == "never":
		start.Mask = &engine.Note{Span: written.When.Span, Message: "`when: " + written.When.Value + "` keeps it from running by itself"}
	}
	job := &jobs.Plain{
		Name: written.Name, Runners: written.Tags, Images: written.Images, Services: written.ServiceNames, Caches: pipelineCaches(written),
		Source: written.withInputs,
	}
	if len(written.HookScript) > 0 {
		job.Steps = append(job.Steps, jobs.Step{Start: start, Scripts: written.HookScript})
	}
	job.Steps = append(job.Steps, jobs.Step{Start: start, Scripts: slices.Concat(written.BeforeScript, written.Script)})
	for _, text := range written.Steps {
		job.Steps = append(job.Steps, jobs.Step{Start: start, Scripts: []model.Text{text}})
	}
	if len(written.AfterScript) > 0 {
		start.Mask = &engine.Note{Span: written.AfterScript[0].Span, Message: "a failure in after_script does not fail the job"}
		start.Regardless = true
		job.Steps = append(job.Steps, jobs.Step{Start: start, Scripts: written.AfterScript})
	}
	return job
}

// withInputs returns a script with the value of each $[[ input ]].
func (j *Job) withInputs(entry model.Text) *script.Source {
	return script.Substitute(script.Of(entry).In(script.YAML), script.Delimited(entry.Value, "$[[", "]]"), func(input string) string {
		return jobs.Word(j.Expand(input)[0], entry.Span).Value
	})
}

func pipelineCaches(job *Job) []model.Cache {
	var caches []model.Cache
	for _, written := range job.Caches {
		cache := model.Cache{Span: written.Span, Setting: "`key: files`"}
		for _, file := range written.Files {
			cache.Globs = append(cache.Globs, path.Clean(jobs.Word(job.Expand(file.Value)[0], file.Span).Value))
		}
		for _, stored := range written.Paths {
			if cache.Ecosystem = tools.Cached(stored.Value); cache.Ecosystem != "" {
				caches = append(caches, cache)
				break
			}
		}
	}
	return caches
}
