// Package gitlab reads GitLab CI pipelines.
package gitlab

import (
	"cmp"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// A Pipeline is a file and the local files that it includes, merged as GitLab merges them.
type Pipeline struct {
	File *engine.File
	// Jobs leaves out hidden jobs, which are only templates.
	Jobs []*Job

	// defaults stands for the jobs that only a remote include holds.
	defaults *Job
	// includes are the entries that lead out of the repository, or to no file.
	includes []*tree.Node
}

// A Job is a job with extends, default and !reference resolved, and no variable expanded.
type Job struct {
	Name model.Text
	// Variables has the job's own and those of the pipeline that it inherits.
	Variables expand.Definitions
	// Images has the job's image, if it has one, and those of its services.
	Images []model.Text
	// ServiceNames are the host names under which scripts reach the services.
	ServiceNames []string
	// BeforeScript and Script run in one shell, and AfterScript in another. Each item is one entry of the list.
	BeforeScript, Script, AfterScript []model.Text
	// HookScript runs before the repository is fetched.
	HookScript []model.Text
	// Steps are the scripts under `run`, each in a shell of its own, and Functions what else it names.
	Steps, Functions []model.Text
	Caches           []Cache
	// AllowFailure is set if a failure of the job, whatever its exit code, does not fail the pipeline.
	AllowFailure model.Text
	When         model.Text
	// Tags choose the runner.
	Tags []model.Text

	// overrides has each set of variables that rules may put over Variables.
	overrides []expand.Definitions
	// matrix has the values of each variable of parallel:matrix, for each of its entries.
	matrix []map[string][]model.Text
}

// A Cache is one entry of a job's cache.
type Cache struct {
	Span engine.Span
	// Key is the key if it is a string, or else its prefix. Files are those whose content goes into it.
	Key          model.Text
	Files, Paths []model.Text
}

// keywords are the top-level keys that are no jobs.
var keywords = []string{
	"after_script", "before_script", "cache", "default", "image", "include", "services", "spec", "stages", "variables", "workflow",
}

func (m *merger) job(name model.Text, own layers) *Job {
	setting := func(key string) layers {
		if value := m.get(own, key); len(value) > 0 || !m.inherits(own, "default", key) {
			return value
		}
		return append(m.get(m.top["default"], key), m.resolve(m.top[key])...)
	}
	job := &Job{
		Name: name, Variables: expand.Definitions{}, When: m.get(own, "when").first().Text(), Tags: m.texts(setting("tags")),
		BeforeScript: m.texts(setting("before_script")), Script: m.texts(m.get(own, "script")), AfterScript: m.texts(setting("after_script")),
		HookScript: m.texts(m.get(setting("hooks"), "pre_get_sources_script")), overrides: m.overrides(own),
	}
	for _, step := range m.entries(m.get(own, "run")) {
		job.Steps = append(job.Steps, m.texts(m.get(step, "script"))...)
		if function := cmp.Or(m.get(step, "func").first(), m.get(step, "step").first()); function.Value() != "" {
			job.Functions = append(job.Functions, function.Text())
		}
	}
	if allowed := m.get(own, "allow_failure").first(); allowed.True() {
		job.AllowFailure = allowed.Text()
	}
	m.define(job.Variables, m.resolve(m.top["variables"]), func(name string) bool { return m.inherits(own, "variables", name) })
	m.define(job.Variables, m.get(own, "variables"), func(string) bool { return true })
	for _, used := range append([]layers{setting("image")}, m.entries(setting("services"))...) {
		if name := cmp.Or(m.get(used, "name").first(), used.first()); name.Value() != "" {
			job.Images = append(job.Images, name.Text())
		}
	}
	for _, service := range m.entries(setting("services")) {
		image := cmp.Or(m.get(service, "name").first(), service.first()).Value()
		job.ServiceNames = append(job.ServiceNames, serviceNames(image, m.get(service, "alias").first().Value())...)
	}
	for _, cache := range m.entries(setting("cache")) {
		key := m.get(cache, "key")
		job.Caches = append(job.Caches, Cache{
			Span:  key.first().Key().Span.Or(cache.first().Span()),
			Key:   cmp.Or(m.get(key, "prefix").first(), key.first()).Text(),
			Files: append(m.texts(m.get(key, "files")), m.texts(m.get(key, "files_commits"))...), Paths: m.texts(m.get(cache, "paths")),
		})
	}
	for _, entry := range m.items(m.get(m.get(own, "parallel"), "matrix").first()) {
		values := map[string][]model.Text{}
		for _, variable := range entry.Members() {
			values[variable.Key().Value] = m.texts(layers{variable})
			delete(job.Variables, variable.Key().Value)
		}
		job.matrix = append(job.matrix, values)
	}
	return job
}

func (m *merger) inherits(job layers, from, key string) bool {
	choice := m.get(m.get(job, "inherit"), from).first()
	return choice == nil || choice.True() || slices.Contains(choice.Values(), key)
}

func (m *merger) define(into expand.Definitions, variables layers, wanted func(string) bool) {
	for _, layer := range slices.Backward(variables) {
		for _, variable := range layer.Members() {
			if name := variable.Key().Value; m.spend() && wanted(name) {
				value := m.resolve(layers{variable}).first()
				if value.Kind() == tree.Map {
					value = value.Get("value")
				}
				into[name] = value.Text()
			}
		}
	}
}
