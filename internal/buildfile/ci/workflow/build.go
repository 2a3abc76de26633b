package workflow

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// buildsImage reports whether a step uses Docker's action for builds, or one that takes the same inputs.
func (st *Step) buildsImage() bool {
	name, _, remote := strings.Cut(strings.ToLower(st.Uses.Value), "@")
	return remote && (strings.HasSuffix(path.Base(name), "build-push-action") || name == "redhat-actions/buildah-build")
}

// builds records what a step builds, for each run of the matrix and each caller, and the contexts that it fetches.
func (c *collector) builds(st *Step) {
	if !st.buildsImage() && st.With["build-args"].Value == "" {
		return
	}
	calls := []*call{nil}
	if st.mentions("inputs.") {
		calls = append(calls, c.callers.of(st.Job.File)...)
	}
	for _, caller := range calls {
		for _, run := range st.Scope().runs() {
			e := evaluator{Scope: Scope{st.Job, st, caller}, run: run}
			build := e.build(c.snapshot)
			if caller == nil && len(calls) > 1 && lacksInput(build) {
				break
			}
			if c.Builds = append(c.Builds, build); !e.usedMatrix {
				break
			}
		}
	}
	if st.buildsImage() {
		c.contexts(st)
	}
}

// lacksInput reports whether an argument of a build comes from an input that only a caller can give.
func lacksInput(build usage.Build) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(build.Args)), func(arg expand.Value) bool { return strings.HasPrefix(arg.Missing, "inputs.") })
}

func (c *collector) contexts(st *Step) {
	sources := []model.Text{st.With["context"]}
	for line := range strings.Lines(st.With["build-contexts"].Value) {
		_, source, _ := strings.Cut(line, "=")
		sources = append(sources, usage.Part(st.With["build-contexts"], strings.Trim(source, "\" \t\n")))
	}
	for _, source := range sources {
		c.context(st, source)
	}
}

func (c *collector) context(st *Step, source model.Text) {
	for _, value := range c.callers.values(st.Scope(), source.Value) {
		c.Add(image.Context(model.InDockerfile, source, value))
	}
}

func (e *evaluator) build(s *engine.Snapshot) usage.Build {
	with := e.step.With
	build := usage.Build{From: e.job.File.File, Args: expand.Variables{}}
	for line := range strings.Lines(with["build-args"].Value) {
		if name, value, ok := strings.Cut(strings.Trim(line, "\" \t\n"), "="); ok {
			build.Args[name] = e.interpolate(value).SetAt(name, with["build-args"].Span)
		}
	}
	if !e.step.buildsImage() { // its other inputs may mean anything
		build.Untraced = true
		return build
	}
	input := func(name string) string { return e.interpolate(with[name].Value).Text }
	context, file := input("context"), cmp.Or(input("file"), strings.TrimSpace(input("containerfiles")))
	if dir, own := strings.CutPrefix(strings.ReplaceAll(context, " ", ""), "{{defaultContext}}"); own { // the repository, by its address
		file = path.Join(strings.TrimPrefix(dir, ":"), cmp.Or(file, "Dockerfile"))
	} else if file == "" || usage.IsRemote(context) && !strings.Contains(context, expand.Outside) {
		file = cmp.Or(context, ".") + "/Dockerfile"
	}
	build.Dockerfile, build.Untraced = usage.Locate(s, file), strings.Contains(file, expand.Outside)
	for line := range strings.Lines(input("build-contexts")) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), "=")
		build.Contexts = append(build.Contexts, name)
	}
	// With `image`, as buildah's action has it, the tags are not whole names.
	tags := strings.Fields(strings.ReplaceAll(input("tags"), ",", " "))
	if input("image") == "" && (input("push") != "true" || input("load") == "true") {
		build.Tags = tags
	}
	build.Published = append(e.describedImages(), tags...)
	return build
}

// describedImages returns the images for which Docker's metadata action works out tags in the job.
func (e *evaluator) describedImages() (names []string) {
	for _, st := range e.job.Steps {
		if st.action() == "docker/metadata-action" {
			for name := range strings.FieldsSeq(strings.ReplaceAll(e.interpolate(st.With["images"].Value).Text, ",", " ")) {
				names = append(names, strings.TrimPrefix(name, "name="))
			}
		}
	}
	return names
}
