package gitlab

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Jobs returns a task for each job of a pipeline.
func Jobs(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, pipeline := range Pipelines.Get(s) {
		for _, job := range pipeline.Jobs {
			tasks = append(tasks, jobs.Task{Follow: func(v *script.View) []*model.Job { return []*model.Job{pipelineJob(v, job)} }})
		}
	}
	return tasks
}

func pipelineJob(v *script.View, written *Job) *model.Job {
	job := &model.Job{Kind: model.CIJob, Name: written.Name, Runners: written.Tags, Services: written.ServiceNames, Caches: pipelineCaches(written)}
	if slices.ContainsFunc(slices.Concat(written.Tags, written.Images), jobs.NamesWindows) {
		job.Unread = slices.Concat(written.BeforeScript, written.Script, written.AfterScript)
		return job
	}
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
	sources := func(entries []model.Text) (all []*script.Source) {
		for _, entry := range entries {
			all = append(all, script.Substitute(script.Of(entry).In(script.YAML), script.Delimited(entry.Value, "$[[", "]]"), func(input string) string {
				return jobs.Word(written.Expand(input)[0], entry.Span).Value
			}))
		}
		return all
	}
	w := jobs.NewWalker(v, job, jobs.Checkout())
	w.Run(start, sources(slices.Concat(written.BeforeScript, written.Script))...)
	if len(written.AfterScript) > 0 {
		start.Mask = &engine.Note{Span: written.AfterScript[0].Span, Message: "a failure in after_script does not fail the job"}
		start.Regardless = true
		w.Run(start, sources(written.AfterScript)...)
	}
	return job
}

func pipelineCaches(job *Job) []model.Cache {
	var caches []model.Cache
	for _, written := range job.Caches {
		cache := model.Cache{Span: written.Span, Setting: "`key: files`"}
		for _, file := range written.Files {
			cache.Globs = append(cache.Globs, path.Clean(jobs.Word(job.Expand(file.Value)[0], file.Span).Value))
		}
		for _, stored := range written.Paths {
			if cache.Ecosystem = jobs.CachedEcosystem(stored.Value); cache.Ecosystem != "" {
				caches = append(caches, cache)
				break
			}
		}
	}
	return caches
}
